include(CMakeFindDependencyMacro)
find_dependency(hiredis 1.0 CONFIG)
find_dependency(OpenSSL 3)
find_dependency(Threads)

include(${CMAKE_CURRENT_LIST_DIR}/holdfast-lock-targets.cmake)
