// Builds and runs the manual's example outside the checkout, in both ways that the manual gives.

#include "fixture.hpp"

namespace holdfast::lock {
namespace {

namespace fs = std::filesystem;

// The first fenced block of the manual that contains `marker`.
std::string manual_block(std::string_view marker) {
  const std::string manual = test_support::read_file(test_support::source_file("docs/locks.md"));
  const auto at = manual.find(marker);
  if (at == std::string::npos) throw std::runtime_error{"the manual lacks " + std::string{marker}};
  const auto start = manual.find('\n', manual.rfind("```", at)) + 1;
  return manual.substr(start, manual.find("```", at) - start);
}

class Consumer : public testing::Test {
 public:
  Consumer() {
    fs::create_directories(library);
    fs::copy(test_support::source_file("libs/lock"), library, fs::copy_options::recursive);
  }

  std::string run(const std::vector<std::string>& command) const {
    // With these, a compiler cache knows the files again in the next run's folder.
    const auto finished = test_support::run(
        command, {{"CCACHE_BASEDIR", root}, {"CMAKE_CXX_COMPILER_LAUNCHER", COMPILER_LAUNCHER}},
        10min);
    if (finished.exit_code != 0) throw std::runtime_error{finished.out + finished.err};
    return finished.out;
  }

  void build(const fs::path& source, const std::string& definition) const {
    run({"cmake", "-G", "Ninja", "-S", source, "-B", source / "build", definition});
    run({"cmake", "--build", source / "build", "--parallel", "2"});
  }

  void expect_example_works(const std::string& cmake_lines, const std::string& definition) const {
    const fs::path project = root / "shop";
    fs::create_directory(project);
    test_support::write_file(project / "main.cpp", manual_block("int main("));
    test_support::write_file(
        project / "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.28)\nproject(shop CXX)\nadd_executable(shop main.cpp)\n" +
            cmake_lines);
    build(project, definition);
    const Server server;
    const std::string out = run({project / "build/shop", server.url()});
    EXPECT_EQ(out, "booked with token " + server.call({"GET", "holdfast:token"}) + '\n');
  }

  test_support::TempDir folder;
  fs::path root = folder.path();
  fs::path repository = root / "holdfast";
  fs::path library = repository / "libs/lock";
};

TEST_F(Consumer, FindsTheInstalledPackage) {
  const std::string prefix = root / "installed";
  build(library, "-DCMAKE_INSTALL_PREFIX=" + prefix);
  run({"cmake", "--install", library / "build"});
  fs::remove_all(repository);
  expect_example_works(manual_block("find_package(holdfast-lock"), "-DCMAKE_PREFIX_PATH=" + prefix);
}

TEST_F(Consumer, FetchesFromAGitUrl) {
  run({"git", "init", "--initial-branch=main", repository});
  run({"git", "-C", repository, "add", "."});
  run({"git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.invalid",
       "-c", "commit.gpgsign=false", "commit", "--message=Snapshot"});
  expect_example_works(manual_block("FetchContent_Declare"),
                       "-DHOLDFAST_GIT_URL=file://" + repository.string());
}

}  // namespace
}  // namespace holdfast::lock
