#include "actors/transport/codec.hpp"

#include <boost/pfr/core.hpp>
#include <fmt/core.h>

#include "libflow/state/key_hash.hpp"
#include "libflow/types/serialization.hpp"
#include "messages/actor_interfaces.hpp"

namespace flow {
namespace {

/// Raise it when the meaning of a message changes and its fields do not.
constexpr int protocol_revision = 1;

/// Hands `visitor` the leaves of a value. A struct is walked by all its fields, not by the described ones that are
/// stored, so that a new field cannot be forgotten.
template <class T, class Visitor>
void walk(T& value, Visitor& visitor) {
  if constexpr (std::same_as<T, std::shared_ptr<const KeyedState>>) {
    // Between processes, keyed state goes by way of the disk.
  } else if constexpr (std::same_as<T, Origin>) {
    auto packed = std::bit_cast<std::uint64_t>(value);
    visitor.leaf(packed);
    value = std::bit_cast<Origin>(packed);
  } else if constexpr (Optional<T>) {
    if (visitor.size(value.has_value() ? 1 : 0) > 0) walk(value ? *value : value.emplace(), visitor);
  } else if constexpr (Collection<T>) {
    value.resize(visitor.size(value.size()));
    for (auto& item : value) walk(item, visitor);
  } else if constexpr (std::is_aggregate_v<T>) {
    boost::pfr::for_each_field(value, [&](auto& field) { walk(field, visitor); });
  } else {
    visitor.leaf(value);
  }
}

struct Writer {
  void leaf(const auto& value) { serialize(value, out); }
  std::size_t size(std::size_t count) {
    leaf(std::uint64_t{count});
    return count;
  }

  Bytes out;
};

struct Reader {
  void leaf(auto& value) { in.read_into(value); }
  std::size_t size(std::size_t /*before*/) {
    const auto count = in.read<std::uint64_t>();
    if (count > in.rest().size()) throw Error("a message is shorter than it says");
    return count;
  }

  Deserializer in;
};

struct ShapeWriter {
  void leaf(const auto& value) { shape += std::to_string(to_bytes(value).size()) + ","; }
  std::size_t size(std::size_t /*before*/) {
    shape += "*";
    return 1;
  }

  std::string shape;
};

void walk_message(std::size_t kind, void* message, auto& visitor) {
  boost::mp11::mp_with_index<boost::mp11::mp_size<NetworkMessages>>(kind, [&](auto index) {
    walk(*static_cast<boost::mp11::mp_at<NetworkMessages, decltype(index)>*>(message), visitor);
  });
}

}  // namespace

Bytes encode_message(std::size_t kind, void* message) {
  Writer writer;
  walk_message(kind, message, writer);
  return std::move(writer.out);
}

bool decode_message(std::size_t kind, std::string_view bytes, void* message) {
  try {
    Reader reader{Deserializer(bytes)};
    walk_message(kind, message, reader);
    return reader.in.at_end();
  } catch (const Error&) {
    return false;
  }
}

const std::string& protocol_version() {
  static const std::string version = [] {
    ShapeWriter writer;
    boost::mp11::mp_for_each<NetworkMessages>([&](auto message) {
      walk(message, writer);
      writer.shape += ";";
    });
    return fmt::format("{}-{:08x}", protocol_revision, static_cast<std::uint32_t>(scramble(digest(writer.shape))));
  }();
  return version;
}

}  // namespace flow
