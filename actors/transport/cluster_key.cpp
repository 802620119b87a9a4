#include "actors/transport/cluster_key.hpp"

#include <cstring>
#include <fstream>
#include <iomanip>
#include <openssl/rand.h>
#include <unistd.h>

#include <boost/algorithm/hex.hpp>
#include <fmt/format.h>

#include "actors/storage/user_folders.hpp"
#include "actors/transport/descriptor.hpp"
#include "libflow/error.hpp"

namespace flow {

std::filesystem::path key_file() {
  const char* named = std::getenv("FLOW_KEY_FILE");
  return named != nullptr && *named != '\0' ? std::filesystem::absolute(named) : user_config_folder() / "key";
}

ClusterKey read_key(const std::filesystem::path& file) {
  std::ifstream in(file);
  if (!in) {
    throw Error(
        fmt::format("cannot read the cluster key at {}: {}\n"
                    "  The first JobManager makes it. Copy it from that machine, or name the file with FLOW_KEY_FILE.",
                    file.string(), std::strerror(errno)));
  }
  ClusterKey key{};
  std::string digits;
  in >> std::setw(2 * key.size() + 1) >> digits;
  if (digits.size() != 2 * key.size() || digits.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos)
    throw Error(fmt::format("{} holds no cluster key\n  A key is 64 hex digits.", file.string()));
  boost::algorithm::unhex(digits, key.begin());
  return key;
}

std::string make_secret() {
  ClusterKey bytes{};
  if (RAND_bytes(bytes.data(), bytes.size()) != 1) throw Error("there is no source of randomness for a secret");
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

bool make_key_if_missing(const std::filesystem::path& file) {
  if (std::filesystem::exists(file)) return false;
  const std::string text = make_secret() + "\n";
  create_private_folder(file.parent_path());
  // Linked into place, so that no other process reads half a key, and none replaces one that is in use.
  std::string unfinished = file.string() + ".XXXXXX";
  const Descriptor out(check_call(::mkstemp(unfinished.data()), "cannot make " + file.string()));
  const bool made = ::write(out.get(), text.data(), text.size()) == std::ssize(text) && ::fsync(out.get()) == 0 &&
                    ::link(unfinished.c_str(), file.c_str()) == 0;
  const int cause = errno;
  ::unlink(unfinished.c_str());
  if (!made && cause != EEXIST) throw Error(fmt::format("cannot make {}: {}", file.string(), std::strerror(cause)));
  return made;
}

}  // namespace flow
