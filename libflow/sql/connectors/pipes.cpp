#include "libflow/connectors/piped_source.hpp"
#include "libflow/sql/connectors/connector.hpp"
#include "libflow/sql/connectors/decoded_rows.hpp"
#include "libflow/sql/connectors/table_options.hpp"

namespace flow::sql {
namespace {

std::shared_ptr<const AnySource> read_pipe(PipeSettings settings, const TableDefinition& table,
                                           const std::vector<std::uint32_t>& wanted) {
  const auto mapping = std::make_shared<const RowMapping>(table, written_fields(table), wanted);
  std::string name = std::exchange(settings.input, mapping->format.input).path;
  settings.input.path = std::move(name);
  return decoded_rows(make_input(settings, mapping->schema), mapping, {});
}

std::shared_ptr<const AnySource> read_standard_input(const TableDefinition& table,
                                                     const std::vector<std::uint32_t>& wanted) {
  return read_pipe(standard_input_settings(), table, wanted);
}

std::shared_ptr<const AnySource> read_socket(const TableDefinition& table, const std::vector<std::uint32_t>& wanted) {
  const TableOptions options(table);
  options.required("port");
  const auto port = static_cast<std::uint16_t>(*options.number("port", 1, UINT16_MAX));
  return read_pipe(socket_settings(options.required("hostname"), port), table, wanted);
}

std::vector<std::string> socket_options(const TableDefinition& table) {
  std::vector<std::string> keys = RowFormat::options(table);
  keys.insert(keys.end(), {"hostname", "port"});
  return keys;
}

}  // namespace

Connector stdin_connector() { return {.name = "stdin", .options = RowFormat::options, .source = read_standard_input}; }

Connector socket_connector() { return {.name = "socket", .options = socket_options, .source = read_socket}; }

}  // namespace flow::sql
