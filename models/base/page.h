#pragma once

/// A list comes in pages: pass a page's `next` as the following query's `after`. A page may hold fewer than `limit`
/// items to stay small; only an empty `next` marks the last one.

#include <QtGlobal>

#include <array>
#include <optional>
#include <vector>

namespace belay {

enum class Order { OldestFirst, NewestFirst };

constexpr auto enumNames(Order /*tag*/)
{
    return std::array{"oldest", "newest"};
}

using Cursor = std::optional<qint64>;

constexpr int defaultPageSize = 100;
constexpr int maxPageSize = 1'000;

/// An overload of `listName` gives the key that holds the items.
template<class Item>
struct Page
{
    std::vector<Item> items;
    Cursor next;

    static void fields(auto& self, auto field)
    {
        field(listName(self.items.data()), self.items);
        field("next", self.next);
    }
};

} // namespace belay
