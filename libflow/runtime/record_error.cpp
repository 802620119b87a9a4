#include "libflow/runtime/record_error.hpp"

namespace flow {

RecordError current_error(Origin origin) {
  try {
    throw;
  } catch (const RecordError& error) {
    return error;
  } catch (const std::exception& error) {
    return {error.what(), {origin}};
  } catch (const char* text) {
    return {text, {origin}};
  } catch (const std::string& text) {
    return {text, {origin}};
  } catch (...) {
    return {"an exception that is not a std::exception", {origin}};
  }
}

}  // namespace flow
