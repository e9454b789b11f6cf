#pragma once

/// A filter's value is text, as a viewer types it, and empty when it is not set. Queries get it as bound values.

#include "models/base/json.h"
#include "models/base/result.h"

#include <QDate>
#include <QStringList>

#include <optional>
#include <vector>

namespace belay {

constexpr int maxFilters = 8;

enum class FilterType { Date, DateRange, Choice, Number, Text };

constexpr auto enumNames(FilterType /*tag*/)
{
    return std::array{"date", "date_range", "choice", "number", "text"};
}

struct FilterSpec
{
    QString name;
    FilterType type = FilterType::Text;
    QString defaultValue;
    Json options; ///< Of a choice: a list of cells, or a query whose rows are a value and perhaps its label.

    friend bool operator==(const FilterSpec&, const FilterSpec&) = default;

    static void fields(auto& self, auto field)
    {
        field("name", self.name);
        field("type", self.type);
        field("default", self.defaultValue);
        field("options", self.options);
    }
};

using Filters = std::vector<FilterSpec>;

/// An end that is open is null.
struct DayRange
{
    QDate first;
    QDate last;
};

/// Reads "2026-07-01", "2026-07", "2026", two of those with ".." between, and each of `periodsInWords`.
std::optional<DayRange> dayRangeIn(const QString& text, QDate today);
QStringList periodsInWords();

/// Each filter's text: the one in `given`, or else its default. The error names a filter that there is not, or a text
/// that does not fit.
Result<Json> chosenFilters(const Filters& filters, const Json& given);

enum class Period { Chosen, Before };

/// The cells for a query's `:name` parameters. `Before` moves each range of dates back by its length, and gives nothing
/// if none has both ends.
std::optional<Json> boundFilters(const Filters& filters, const Json& chosen, QDate today,
                                 Period period = Period::Chosen);

/// Such as "2026-07-01 to 2026-07-31", or "any".
QString filterInWords(const FilterSpec& filter, const QString& text, QDate today);

} // namespace belay
