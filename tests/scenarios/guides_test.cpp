#include <filesystem>
#include <sstream>

#include <gtest/gtest.h>

#include "support/stack.hpp"

namespace holdfast::scenarios {
namespace {

namespace fs = std::filesystem;

struct Example {
  std::string commands;
  std::string output;
};

// A page's shell blocks that use the running stack, and the `text` blocks that follow them.
Example example_in(const fs::path& page) {
  Example example;
  std::istringstream lines{test_support::read_file(page)};
  bool after_commands = false;
  for (std::string fence; std::getline(lines, fence);) {
    if (!fence.starts_with("```")) continue;
    std::string block;
    for (std::string line; std::getline(lines, line) && line != "```";) block += line + '\n';
    if (fence == "```text" && after_commands) example.output += block;
    after_commands = (fence == "```sh" || fence == "```bash") && !block.contains("make ");
    if (after_commands) example.commands += block;
  }
  return example;
}

// In a folder whose .run is the stack's, as the checkout's is after `make up`.
test_support::Finished paste(const std::string& commands) {
  const test_support::TempDir checkout;
  fs::create_directory_symlink(stack().folder(), checkout.path() / ".run");
  return test_support::run(
      {"env", "--chdir", checkout.path(), "bash", "-euo", "pipefail", "-c", commands});
}

TEST(Guides, PrintWhatTheyShowWhenPasted) {
  int pages = 0;
  for (const auto& page : fs::directory_iterator{test_support::source_file("docs/guides")}) {
    SCOPED_TRACE(page.path());
    const Example example = example_in(page);
    const auto run = paste(example.commands);
    EXPECT_EQ(run.exit_code, 0) << run.err;
    EXPECT_EQ(run.out, example.output) << run.err;
    EXPECT_FALSE(run.out.empty());
    ++pages;
  }
  EXPECT_GT(pages, 0);
}

TEST(Readme, CommandsWorkWhenPasted) {
  const Example example = example_in(test_support::source_file("README.md"));
  ASSERT_TRUE(example.commands.contains("curl"));
  // With this, a refusal fails the script.
  const auto run = paste(R"(curl() { command curl --fail-with-body "$@"; }; )" + example.commands);
  EXPECT_EQ(run.exit_code, 0) << run.out << run.err;
}

}  // namespace
}  // namespace holdfast::scenarios
