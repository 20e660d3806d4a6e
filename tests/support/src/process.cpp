#include "holdfast/test_support/process.hpp"

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <thread>

#include <netinet/in.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "checked.hpp"

namespace holdfast::test_support {
namespace {

using namespace std::chrono_literals;

int memory_file(std::string_view content = {}) {
  const int file = checked(memfd_create("test", MFD_CLOEXEC), "memfd_create");
  checked(pwrite(file, content.data(), content.size(), 0), "pwrite");
  return file;
}

std::string read_memory_file(int file) {
  return read_file("/proc/self/fd/" + std::to_string(file));
}

std::vector<std::string> child_environment(const Environment& given) {
  std::vector<std::string> entries;
  for (char** inherited = environ; *inherited != nullptr; ++inherited) {
    const std::string entry = *inherited;
    const std::string name = entry.substr(0, entry.find('='));
    const bool is_setting = name.starts_with("HOLDFAST_") && name != "HOLDFAST_CACHE";
    if (!is_setting && !given.contains(name)) entries.push_back(entry);
  }
  for (const auto& [name, value] : given) {
    if (!value.empty()) entries.emplace_back(name).append("=").append(value);
  }
  return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

bool eventually(const std::function<bool()>& condition, std::chrono::milliseconds deadline) {
  const auto end = std::chrono::steady_clock::now() + deadline;
  for (auto pause = 1ms; !condition(); pause = std::min(pause * 2, 50ms)) {
    if (std::chrono::steady_clock::now() > end) return false;
    std::this_thread::sleep_for(pause);
  }
  return true;
}

std::uint16_t free_port() {
  const int probe = checked(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "socket");
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  checked(bind(probe, reinterpret_cast<sockaddr*>(&address), size), "bind");
  checked(getsockname(probe, reinterpret_cast<sockaddr*>(&address), &size), "getsockname");
  close(probe);
  return ntohs(address.sin_port);
}

std::string read_file(const std::filesystem::path& file) {
  const std::ifstream stream{file, std::ios::binary};
  if (!stream) throw std::runtime_error{"cannot read " + file.string()};
  std::ostringstream text;
  text << stream.rdbuf();
  return std::move(text).str();
}

void write_file(const std::filesystem::path& file, std::string_view text) {
  std::ofstream stream{file, std::ios::binary};
  if (!(stream << text << std::flush)) throw std::runtime_error{"cannot write " + file.string()};
}

TempDir::TempDir() {
  std::string name = std::filesystem::temp_directory_path() / "holdfast-test-XXXXXX";
  checked(mkdtemp(name.data()) == nullptr ? -1 : 0, "mkdtemp");
  path_ = name;
  // Under root, PostgreSQL runs as another user, who must be able to pass through.
  using std::filesystem::perms;
  permissions(path_, perms::owner_all | perms::group_exec | perms::others_exec);
}

TempDir::~TempDir() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

Process::Process(const std::vector<std::string>& arguments, const Environment& environment,
                 std::string_view input)
    : name_{arguments.at(0)}, out_{memory_file()}, err_{memory_file()} {
  std::vector<std::string> words = arguments;
  std::vector<std::string> variables = child_environment(environment);
  const std::vector<char*> argv = pointers_to(words);
  const std::vector<char*> envp = pointers_to(variables);
  const std::string failure = "cannot run " + name_ + "\n";
  const int in = memory_file(input);

  pid_ = checked(fork(), "fork");
  if (pid_ == 0) {
    // The test may have threads, so nothing here allocates.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(in, STDIN_FILENO);
    dup2(out_, STDOUT_FILENO);
    dup2(err_, STDERR_FILENO);
    execvpe(argv.front(), argv.data(), envp.data());
    std::ignore = write(STDERR_FILENO, failure.data(), failure.size());
    _exit(127);
  }
  close(in);
}

Process::~Process() {
  if (!exit_code_) {
    ::kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }
  close(out_);
  close(err_);
}

bool Process::running() {
  int status = 0;
  if (!exit_code_ && checked(waitpid(pid_, &status, WNOHANG), "waitpid") == pid_) {
    exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return !exit_code_;
}

void Process::signal(int number) {
  if (!running()) throw std::runtime_error{name_ + " has already ended:\n" + err()};
  checked(::kill(pid_, number), "kill");
}

std::string Process::out() const {
  return read_memory_file(out_);
}

std::string Process::err() const {
  return read_memory_file(err_);
}

Finished Process::wait(std::chrono::milliseconds deadline) {
  if (!eventually([this] { return !running(); }, deadline)) {
    throw std::runtime_error{name_ + " did not end in time:\n" + out() + err()};
  }
  return {.exit_code = *exit_code_, .out = out(), .err = err()};
}

Finished run(const std::vector<std::string>& arguments, const Environment& environment,
             std::chrono::milliseconds deadline) {
  return Process{arguments, environment}.wait(deadline);
}

}  // namespace holdfast::test_support
