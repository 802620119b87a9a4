#include "libflow/types/layout.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace flow {
namespace {

constexpr std::uint64_t most_empty_items = 256;

/// A subtree, by its root.
using Type = const LayoutNode*;

/// A stored layout is walked by pointers and by recursion, so it must be one whole tree of bounded depth.
Type checked_root(const Layout& layout) {
  constexpr std::size_t deepest = 128;
  std::vector<std::uint32_t> parts_to_come{1};
  for (const LayoutNode& node : layout) {
    const bool wraps = node.type == "list" || node.type == "optional";
    if (parts_to_come.empty() || parts_to_come.size() > deepest || (wraps && node.parts != 1)) break;
    --parts_to_come.back();
    parts_to_come.push_back(node.parts);
    while (!parts_to_come.empty() && parts_to_come.back() == 0) parts_to_come.pop_back();
    if (parts_to_come.empty() && &node == &layout.back()) return layout.data();
  }
  throw Error("the stored description of a type is damaged");
}

Type after(Type type) {
  for (std::uint32_t open = 1; open > 0; ++type) open += type->parts - 1;
  return type;
}

std::vector<Type> parts_of(Type type) {
  std::vector<Type> parts;
  for (Type part = type + 1; parts.size() < type->parts; part = after(part)) parts.push_back(part);
  return parts;
}

std::string describe(Type type) {
  std::vector<std::string> parts;
  for (const Type part : parts_of(type))
    parts.push_back(part->name.empty() ? describe(part) : part->name + ": " + describe(part));
  if (type->type == "struct") return fmt::format("{{{}}}", fmt::join(parts, ", "));
  if (type->type == "tuple") return fmt::format("({})", fmt::join(parts, ", "));
  if (type->type == "list") return "list of " + parts.front();
  return type->type == "optional" ? "optional " + parts.front() : type->type;
}

/// Where among `parts` the counterpart of the part at `index` is: by name in a struct, and else by place.
std::size_t counterpart(const std::vector<Type>& parts, Type part, std::size_t index) {
  if (part->name.empty()) return index;
  return static_cast<std::size_t>(std::ranges::find(parts, part->name, &LayoutNode::name) - parts.begin());
}

/// Empty if values of `from` can become values of `to`.
std::string difference(Type from, Type to, const std::string& member) {
  const auto where = [](const std::string& name) { return name.empty() ? "a value" : "the member \"" + name + "\""; };
  if (from->type != to->type || (from->type != "struct" && from->parts != to->parts)) {
    return fmt::format("{} was {}, and is now {}", where(member), describe(from), describe(to));
  }
  const std::vector<Type> old_parts = parts_of(from);
  const std::vector<Type> new_parts = parts_of(to);
  for (std::size_t index = 0; index < old_parts.size(); ++index) {
    const Type part = old_parts[index];
    const std::size_t place = counterpart(new_parts, part, index);
    if (place >= new_parts.size()) return where(part->name) + " is gone";
    std::string found = difference(part, new_parts[place], part->name.empty() ? member : part->name);
    if (!found.empty()) return found;
  }
  for (std::size_t index = 0; index < new_parts.size(); ++index) {
    const Type part = new_parts[index];
    if (counterpart(old_parts, part, index) == old_parts.size() && !part->fallback) {
      return where(part->name) + " is new, and has no default";
    }
  }
  return {};
}

void convert(Deserializer& in, Type from, Type to, Bytes& out);

void convert_parts(Deserializer& in, Type from, Type to, Bytes& out) {
  const std::vector<Type> new_parts = parts_of(to);
  std::vector<std::optional<Bytes>> values(new_parts.size());
  std::size_t index = 0;
  for (const Type part : parts_of(from)) {
    const std::size_t place = counterpart(new_parts, part, index++);
    convert(in, part, new_parts[place], values[place].emplace());
  }
  for (std::size_t place = 0; place < values.size(); ++place)
    out += values[place] ? *values[place] : *new_parts[place]->fallback;
}

void convert(Deserializer& in, Type from, Type to, Bytes& out) {
  if (from->width > 0) {
    out += in.take(from->width);
  } else if (from->type == "text") {
    serialize(in.read<std::string>(), out);
  } else if (from->type == "optional") {
    const bool present = in.read<bool>();
    serialize(present, out);
    if (present) convert(in, from + 1, to + 1, out);
  } else if (from->type == "list") {
    auto count = in.read<std::uint64_t>();
    // Only empty items take no bytes, and a count that is wrong must not fill the memory with them.
    if (count > in.rest().size() + most_empty_items) throw Error("serialized data ends too early");
    for (serialize(count, out); count > 0; --count) convert(in, from + 1, to + 1, out);
  } else {
    convert_parts(in, from, to, out);
  }
}

}  // namespace

std::string to_string(const Layout& layout) { return describe(checked_root(layout)); }

Migration::Migration(Layout from, Layout to, std::string_view what)
    : from_(std::move(from)), to_(std::move(to)), changes_(to_string(from_) != to_string(to_)) {
  const std::string found = difference(from_.data(), to_.data(), "");
  if (found.empty()) return;
  throw Error(
      fmt::format("{} cannot be restored: {}\n  Change the type back, or start without the state: --fresh. "
                  "A struct may gain members.",
                  what, found));
}

Bytes Migration::apply(std::string_view values) const {
  Bytes out;
  for (Deserializer in(values); !in.at_end();) convert(in, from_.data(), to_.data(), out);
  return out;
}

Bytes pack(const Layout& layout, std::string_view value) { return to_bytes(layout).append(value); }

Bytes unpack(std::string_view packed, const Layout& layout, std::string_view what) {
  Deserializer in(packed);
  const auto stored = in.read<Layout>();
  if (stored == layout) return Bytes(in.rest());
  // Checks that the change is one that can be made.
  const Migration migration(stored, layout, what);
  Bytes value;
  convert(in, stored.data(), layout.data(), value);
  return value;
}

}  // namespace flow
