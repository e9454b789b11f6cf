#pragma once

/// The look of the pages for people, which fit a phone, and the parts that they share. Each function takes plain text,
/// unless its parameter is called `html`.

#include "app/server/pages/html.h"
#include "app/server/pages/visit.h"
#include "models/presentation/card_wording.h"

namespace belay::page {

/// `seconds` after which it reloads itself; 0 for never.
QString framed(const QString& title, const QString& html, int seconds = 0);
/// The top of a page for somebody who is signed in.
QString banner(const Visit& visit, const Actor& you);

/// Each gives nothing for nothing.
QString paragraph(const QString& text, const char* look = "");
QString note(const CardNote& line);
QString notes(const std::vector<CardNote>& lines);
QString section(const QString& heading, const QString& html, const char* look = "");
QString folded(const QString& summary, const QString& html);

QString link(const QString& address, const QString& text, const char* look = "");
QString form(const Visit& visit, const QString& address, const http::Form& hidden, const QString& html);
QString statusMark(const Action& action);
/// Such as "5 min", since the server does not know the reader's time zone.
QString span(Milliseconds time);

} // namespace belay::page
