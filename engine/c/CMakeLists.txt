# Builds the library with cargo, and gives the targets samestep::static and samestep::shared: here
# for add_subdirectory, and once installed for find_package.
cmake_minimum_required(VERSION 3.20)
project(samestep VERSION 0.1.1 LANGUAGES C)
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

option(SAMESTEP_WEBRTC "ws:// addresses: WebRTC, and rooms on a server" ON)
option(SAMESTEP_OPTIMISE "Cargo's release profile, whatever the build type" ON)
set(SAMESTEP_TARGET_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "Cargo's target folder")
find_program(SAMESTEP_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED)

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR CMAKE_CROSSCOMPILING)
  message(FATAL_ERROR "This file builds on and for Linux. Elsewhere, call cargo as docs/c.md says.")
endif()
# What Rust's standard library needs beside a static library.
set(SAMESTEP_SYSTEM_LIBRARIES pthread dl m)

set(flags --locked --package samestep-c --target-dir "${SAMESTEP_TARGET_DIR}")
if(NOT SAMESTEP_WEBRTC)
  list(APPEND flags --no-default-features)
endif()
if(SAMESTEP_OPTIMISE)
  list(APPEND flags --release)
  set(SAMESTEP_LIBRARY_DIR "${SAMESTEP_TARGET_DIR}/release")
else()
  set(SAMESTEP_LIBRARY_DIR "${SAMESTEP_TARGET_DIR}/debug")
endif()
set(SAMESTEP_INCLUDE_DIR "${CMAKE_CURRENT_SOURCE_DIR}/include")
set(libraries "${SAMESTEP_LIBRARY_DIR}/libsamestep.a" "${SAMESTEP_LIBRARY_DIR}/libsamestep.so")

# It always runs: cargo knows what is out of date.
add_custom_target(samestep_cargo ALL
  COMMAND "${SAMESTEP_CARGO}" build ${flags}
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  BYPRODUCTS ${libraries}
  USES_TERMINAL VERBATIM)
include(cmake/samestepTargets.cmake)
add_dependencies(samestep::static samestep_cargo)
add_dependencies(samestep::shared samestep_cargo)

set(config_dir "${CMAKE_INSTALL_LIBDIR}/cmake/samestep")
configure_package_config_file(cmake/samestepConfig.cmake.in samestepConfig.cmake
  INSTALL_DESTINATION "${config_dir}" PATH_VARS CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(samestepConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
# Relative to the .pc file, so that the prefix can be chosen at the install, or moved after it.
file(RELATIVE_PATH pc_to_include "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(JOIN SAMESTEP_SYSTEM_LIBRARIES " -l" pc_system_libraries)
configure_file(cmake/samestep.pc.in samestep.pc @ONLY)

install(FILES include/samestep.h TYPE INCLUDE)
install(FILES ${libraries} TYPE LIB)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/samestep.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
install(FILES
  cmake/samestepTargets.cmake
  "${CMAKE_CURRENT_BINARY_DIR}/samestepConfig.cmake"
  "${CMAKE_CURRENT_BINARY_DIR}/samestepConfigVersion.cmake"
  DESTINATION "${config_dir}")
