#pragma once

namespace flow::sql {

/// `flow sql`. It takes the whole command line, and returns the exit code.
int sql_command(int argc, char** argv);

}  // namespace flow::sql
