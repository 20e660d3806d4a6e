#include "holdfast/test_support/servers.hpp"

#include <cstdio>
#include <sstream>
#include <stdexcept>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "checked.hpp"

namespace holdfast::test_support {
namespace {

// Longer than the script's own limits, whose messages say more.
constexpr std::chrono::minutes script_deadline{5};

std::string shell_quoted(std::string_view text) {
  std::string quoted = "'";
  for (const char letter : text) quoted += letter == '\'' ? R"('\'')" : std::string{letter};
  return quoted + "'";
}

std::string as_shell_script(const Environment& settings) {
  std::ostringstream script;
  for (const auto& [name, value] : settings) {
    if (value.empty()) {
      script << "unset " << name << '\n';
    } else {
      script << "export " << name << '=' << shell_quoted(value) << '\n';
    }
  }
  return script.str();
}

Environment parse_environment(const std::string& null_separated) {
  Environment variables;
  std::istringstream entries{null_separated};
  for (std::string name, value;
       std::getline(entries, name, '=') && std::getline(entries, value, '\0');) {
    if (name.starts_with("HOLDFAST_")) variables[name] = value;
  }
  return variables;
}

std::string output_of(const Finished& finished) {
  if (finished.exit_code != 0) throw std::runtime_error{finished.out + finished.err};
  return finished.out;
}

}  // namespace

Servers::Servers(const ServerConfig& config, int replicas, const Environment& settings)
    : replicas_{replicas} {
  for (const auto& [part, lines] : config) write_file(folder() / (part + ".extra"), lines + "\n");
  write_file(folder() / "settings", as_shell_script(settings));

  // The guard cleans up when the last writer of this pipe is gone, however the test ends.
  const std::filesystem::path pipe = folder() / "lifeline";
  checked(mkfifo(pipe.c_str(), S_IRUSR | S_IWUSR), "mkfifo");
  lifeline_ = checked(open(pipe.c_str(), O_RDWR | O_CLOEXEC), "open");
  script({"guard", pipe});
}

Servers::Servers(const std::vector<std::string>& parts, const ServerConfig& config)
    : Servers{config, 1, {}} {
  up(parts);
}

Servers::~Servers() {
  try {
    script({"reset"});
    std::ignore = write(lifeline_, "\n", 1);  // Dismisses the guard.
  } catch (const std::exception& error) {
    std::ignore = std::fputs(error.what(), stderr);
  }
  close(lifeline_);
}

void Servers::up(const std::vector<std::string>& parts) {
  std::vector<std::string> arguments{"up"};
  arguments.insert(arguments.end(), parts.begin(), parts.end());
  script(arguments);
  environment_ = parse_environment(output_of(try_script({"exec", "env", "-0"})));
}

void Servers::start(std::string_view part) {
  script({"up", std::string{part}});
}

void Servers::stop(std::string_view part) {
  script({"down", std::string{part}});
}

void Servers::kill(std::string_view part) {
  script({"kill", std::string{part}});
}

void Servers::signal(std::string_view part, int number) {
  script({"signal", std::to_string(number), std::string{part}});
}

void Servers::restart(std::string_view part) {
  stop(part);
  start(part);
}

void Servers::configure(std::string_view part, const Environment& settings) {
  write_file(folder_.path() / std::string{part}.append(".settings"), as_shell_script(settings));
}

bool Servers::running(std::string_view part) const {
  return try_script({"status", std::string{part}}).exit_code == 0;
}

int Servers::pid(std::string_view part) const {
  return std::stoi(read_file(folder() / std::string{part}.append(".pid")));
}

std::uint16_t Servers::port(std::string_view part) const {
  return static_cast<std::uint16_t>(std::stoi(read_file(folder() / "ports" / part)));
}

std::string Servers::url(std::string_view part) const {
  return "http://127.0.0.1:" + std::to_string(port(part));
}

std::string Servers::log(std::string_view part) const {
  return read_file(folder() / std::string{part}.append(".log"));
}

const std::string& Servers::env(const std::string& name) const {
  const auto found = environment_.find(name);
  if (found == environment_.end()) throw std::out_of_range{"the stack does not set " + name};
  return found->second;
}

std::string Servers::create_database() {
  const std::string name = "test_" + std::to_string(++databases_);
  script({"exec", "psql", "--no-psqlrc", "--command", "CREATE DATABASE " + name, database_url()});
  std::string url = database_url();
  const std::size_t start = url.rfind('/', url.find('?')) + 1;
  return url.replace(start, url.find('?') - start, name);
}

Finished Servers::holdfast(const std::vector<std::string>& arguments,
                           const Environment& settings) const {
  std::vector<std::string> command{program("holdfast")};
  command.insert(command.end(), arguments.begin(), arguments.end());
  Environment variables = settings;
  variables.insert(environment_.begin(), environment_.end());
  return run(command, variables, script_deadline);
}

Finished Servers::try_script(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), source_file("scripts/stack"));
  return run(arguments,
             {{"STACK_DIR", folder()},
              {"STACK_BIN", program("")},
              {"STACK_THROWAWAY", "1"},
              {"REPLICAS", std::to_string(replicas_)}},
             script_deadline);
}

void Servers::script(const std::vector<std::string>& arguments) const {
  output_of(try_script(arguments));
}

Stack::Stack(const StackOptions& options)
    : Servers{options.config, options.replicas, options.settings} {
  up({});
}

}  // namespace holdfast::test_support
