#pragma once

#include "app/server/pages/visit.h"

namespace belay {

struct CardView
{
    Actor you;
    Action action;
    ListChanges shown; ///< Which of its rows the page has.
    Page<RowChange> rows;
    ChangeTally tally;
    Page<Overlap> overlaps;

    /// Why a form was refused, and what had been typed into it.
    QString refusal;
    QString typed;
};

QString cardPage(const Visit& visit, const CardView& view);

/// The part that shows what it would do: its rows, or its call.
QString changesHtml(const Visit& visit, const CardView& view);

} // namespace belay
