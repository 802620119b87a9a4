#include "actors/cluster/child_process.hpp"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "actors/transport/descriptor.hpp"

namespace flow {
namespace {

// Between fork and exec, another thread's locks may be held for good, so nothing here may allocate.

[[noreturn]] void give_up(const char* what, const std::string& path) {
  for (const char* part : {what, path.c_str(), ": ", ::strerrordesc_np(errno), "\n"}) {
    if (::write(STDERR_FILENO, part, std::strlen(part)) < 0) break;
  }
  ::_exit(126);
}

[[noreturn]] void become(const ProcessImage& image, pid_t parent, std::vector<int>& descriptors, char** words,
                         char** variables) {
  if (image.dependent && (::prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || ::getppid() != parent)) ::_exit(126);
  ::setsid();
  sigset_t none{};
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  std::signal(SIGPIPE, SIG_DFL);

  const auto count = static_cast<int>(descriptors.size());
  for (int& descriptor : descriptors) descriptor = ::fcntl(descriptor, F_DUPFD, count);
  for (int target = 0; target < count; ++target) ::dup2(descriptors[target], target);
  ::closefrom(count);

  if (!image.working_folder.empty() && ::chdir(image.working_folder.c_str()) != 0)
    give_up("this machine does not share the folder that the job was started in, ", image.working_folder);
  // A sibling that was forked while the file was being written has it open until it gets this far.
  for (int tries = 0; ::execve(image.file.c_str(), words, variables) != 0 && errno == ETXTBSY && tries < 500; ++tries)
    ::usleep(10'000);
  give_up("cannot run ", image.file);
}

}  // namespace

std::vector<char*> pointers_to(const std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(),
                         [](const std::string& text) { return const_cast<char*>(text.c_str()); });
  return pointers;
}

pid_t start_process(const ProcessImage& image) {
  std::vector<char*> words = pointers_to(image.words);
  std::vector<char*> variables = pointers_to(image.variables);
  for (char** variable = environ; *variable != nullptr; ++variable) variables.insert(variables.end() - 1, *variable);
  const Descriptor input(check_call<Outage>(::memfd_create("input", MFD_CLOEXEC), "cannot start a process"));
  if (::pwrite(input.get(), image.input.data(), image.input.size(), 0) != std::ssize(image.input))
    throw Outage("there is no memory for a process's input");
  std::vector descriptors{input.get()};
  descriptors.insert(descriptors.end(), image.descriptors.begin(), image.descriptors.end());

  const pid_t parent = ::getpid();
  // Not posix_spawn, which cannot tie the child's life to its parent's.
  const pid_t child = check_call<Outage>(::fork(), "cannot start a process");
  if (child == 0) become(image, parent, descriptors, words.data(), variables.data());
  return child;
}

bool is_suspended(pid_t process) {
  siginfo_t info{};
  return ::waitid(P_PID, process, &info, WSTOPPED | WNOHANG | WNOWAIT) == 0 && info.si_pid != 0;
}

std::optional<int> reap_process(pid_t process) {
  siginfo_t info{};
  // Until it is reaped, its id cannot go to another process.
  if (::waitid(P_PID, process, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid == 0) return std::nullopt;
  ::kill(-process, SIGKILL);
  int status = 0;
  ::waitpid(process, &status, 0);
  return status;
}

}  // namespace flow
