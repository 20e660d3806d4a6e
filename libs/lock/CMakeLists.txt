# A project of its own, so that it can be built, installed and fetched without the rest.
cmake_minimum_required(VERSION 3.28)
project(holdfast-lock VERSION 0.1.0 LANGUAGES CXX)

find_package(hiredis 1.0 CONFIG REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
file(GLOB headers CONFIGURE_DEPENDS include/holdfast/lock/*.hpp)
add_library(holdfast_lock STATIC ${sources})
add_library(holdfast::lock ALIAS holdfast_lock)
target_sources(holdfast_lock PUBLIC FILE_SET HEADERS BASE_DIRS include FILES ${headers})
target_compile_features(holdfast_lock PUBLIC cxx_std_23)
target_link_libraries(holdfast_lock PRIVATE hiredis::hiredis OpenSSL::SSL Threads::Threads)
set_target_properties(holdfast_lock PROPERTIES
  EXPORT_NAME lock POSITION_INDEPENDENT_CODE ON CXX_SCAN_FOR_MODULES OFF)

if(PROJECT_IS_TOP_LEVEL)
  include(CMakePackageConfigHelpers)
  include(GNUInstallDirs)
  set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/holdfast-lock)
  write_basic_package_version_file(holdfast-lock-config-version.cmake
    COMPATIBILITY SameMinorVersion)
  install(TARGETS holdfast_lock EXPORT holdfast-lock-targets FILE_SET HEADERS)
  install(EXPORT holdfast-lock-targets NAMESPACE holdfast:: DESTINATION ${package_dir})
  install(FILES cmake/holdfast-lock-config.cmake
    ${PROJECT_BINARY_DIR}/holdfast-lock-config-version.cmake DESTINATION ${package_dir})
elseif(CMAKE_PROJECT_NAME STREQUAL "holdfast")
  holdfast_warnings(holdfast_lock)
  if(BUILD_TESTING)
    add_subdirectory(tests)
  endif()
endif()
