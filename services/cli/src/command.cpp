#include "command.hpp"

#include <utility>

namespace holdfast::cli {
namespace {

std::map<std::string, Command>& registered() {
  static std::map<std::string, Command> all;
  return all;
}

}  // namespace

Registration::Registration(Command command) {
  const std::string name = command.name;
  registered().emplace(name, std::move(command));
}

const std::map<std::string, Command>& commands() {
  return registered();
}

}  // namespace holdfast::cli
