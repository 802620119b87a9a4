#include "libflow/runtime/record_error.hpp"

namespace flow {

RecordError current_error(Origin origin) {
  const Blame doubtful{.origin = origin, .fault = Fault::doubtful};
  try {
    throw;
  } catch (const RecordError& error) {
    return error;
  } catch (const Outage& error) {
    return {error.what(), {.origin = origin, .fault = Fault::outage}};
  } catch (const Error& error) {
    return {error.what(), Blame{origin}};
  } catch (const std::exception& error) {
    return {error.what(), doubtful};
  } catch (const char* text) {
    return {text, doubtful};
  } catch (const std::string& text) {
    return {text, doubtful};
  } catch (...) {
    return {"an exception that is not a std::exception", doubtful};
  }
}

}  // namespace flow
