cmake_minimum_required(VERSION 3.20)
project(pong LANGUAGES C)

find_package(samestep 0.1 REQUIRED)
add_executable(pong main.c rules.c terminal.c)
set_target_properties(pong PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(pong PRIVATE samestep::static)
