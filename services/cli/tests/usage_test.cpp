#include <sstream>

#include <gmock/gmock.h>

#include "holdfast/test_support/process.hpp"

namespace holdfast::cli {
namespace {

using test_support::Environment;
using test_support::Finished;
using testing::HasSubstr;

Finished holdfast(std::vector<std::string> arguments, const Environment& settings = {}) {
  arguments.insert(arguments.begin(), test_support::program("holdfast"));
  return test_support::run(arguments, settings);
}

TEST(Usage, EveryCommandHasExamplesAndIsInTheManual) {
  const std::string help = holdfast({"--help"}).out;
  const std::string manual = test_support::read_file(test_support::source_file("docs/cli.md"));
  std::istringstream listing{help.substr(help.find("SUBCOMMANDS:\n") + 13)};
  int commands = 0;
  for (std::string line; std::getline(listing, line) && !line.empty();) {
    // The second line of a long summary.
    if (line.starts_with("   ")) continue;
    std::string name;
    std::istringstream{line} >> name;
    const Finished own =
        name == "keys" ? holdfast({name, "new", "--help"}) : holdfast({name, "--help"});
    EXPECT_EQ(own.exit_code, 0);
    EXPECT_THAT(own.out, testing::ContainsRegex("Examples:\n.*holdfast " + name));
    EXPECT_THAT(manual, HasSubstr("\n## " + name)) << name;
    ++commands;
  }
  EXPECT_GE(commands, 7);
}

TEST(Usage, TellsItsVersion) {
  EXPECT_THAT(holdfast({"--version"}).out,
              testing::MatchesRegex("holdfast [0-9]+\\.[0-9]+\\.[0-9]+\n"));
}

TEST(Usage, BadArgumentsExitWith2AndPrintNoResult) {
  for (const std::vector<std::string>& arguments :
       std::vector<std::vector<std::string>>{{},
                                             {"sell"},
                                             {"explain"},
                                             {"keys"},
                                             {"keys", "new", "--scope", "root"},
                                             {"locks", "--all"}}) {
    const Finished finished = holdfast(arguments);
    EXPECT_EQ(finished.exit_code, 2) << finished.err;
    EXPECT_EQ(finished.out, "");
    EXPECT_NE(finished.err, "");
  }
}

TEST(Usage, AMissingSettingIsNamed) {
  for (const auto& [command, setting] : {std::pair{"migrate", "HOLDFAST_DATABASE_URL"},
                                         {"locks", "HOLDFAST_REDIS_URL"},
                                         {"events", "HOLDFAST_KAFKA_BROKERS"},
                                         {"demo", "source .run/env"}}) {
    const Finished finished = holdfast({command});
    EXPECT_EQ(finished.exit_code, 2);
    EXPECT_THAT(finished.err, HasSubstr(setting));
  }
}

TEST(Usage, AServerThatIsDownIsAFailureThatShowsNoPassword) {
  const std::string address = ":hunter2@127.0.0.1:" + std::to_string(test_support::free_port());
  for (const char* command : {"migrate", "locks"}) {
    const Finished finished =
        holdfast({command}, {{"HOLDFAST_DATABASE_URL", "postgresql://me" + address},
                             {"HOLDFAST_REDIS_URL", "redis://" + address}});
    EXPECT_EQ(finished.exit_code, 1);
    EXPECT_THAT(finished.err, HasSubstr("refused"));
    EXPECT_THAT(finished.err, testing::Not(HasSubstr("hunter2")));
  }
}

TEST(Keys, AreNewEachTimeAndInTheFormOfTheSetting) {
  const std::string entry = holdfast({"keys", "new", "--scope", "read"}).out;
  EXPECT_THAT(entry, testing::MatchesRegex("read:hf_read_[a-z0-9]{40}\n"));
  EXPECT_NE(holdfast({"keys", "new", "--scope", "read"}).out, entry);
  EXPECT_THAT(holdfast({"keys", "new", "--json"}).out, HasSubstr(R"("entry":"write:hf_write_)"));
}

}  // namespace
}  // namespace holdfast::cli
