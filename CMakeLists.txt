cmake_minimum_required(VERSION 3.26)
project(hashlife LANGUAGES CXX)

option(HASHLIFE_WERROR "Treat the kernel's warnings as errors" OFF)
set(HASHLIFE_SANITIZE "" CACHE STRING "Build only the kernel's own test, with these sanitizers")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
find_package(Threads REQUIRED)

set(native hashlife/native)
file(GLOB sources CONFIGURE_DEPENDS ${native}/*/*.cpp)
add_library(kernel STATIC ${sources})
target_include_directories(kernel PUBLIC ${native})
target_link_libraries(kernel PUBLIC Threads::Threads)
target_compile_options(kernel PUBLIC -Wall -Wextra $<$<BOOL:${HASHLIFE_WERROR}>:-Werror>)

# Only these files may use wider vectors: whether they run is decided on the user's processor.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  set_source_files_properties(${native}/leaf/path_avx2.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
  set_source_files_properties(${native}/leaf/path_avx512.cpp
                              PROPERTIES COMPILE_OPTIONS "-mavx512bw;-mavx512vl")
endif()

if(HASHLIFE_SANITIZE)
  set(sanitize -fsanitize=${HASHLIFE_SANITIZE} -fno-sanitize-recover=all)
  target_compile_options(kernel PUBLIC -O1 -g ${sanitize})
  target_link_options(kernel PUBLIC ${sanitize})
  add_executable(kernel_test tests/native/kernel_test.cpp)
  target_link_libraries(kernel_test PRIVATE kernel)
  # Its emulated vectors are passed in memory, which would matter only between libraries.
  target_compile_options(kernel_test PRIVATE -Wno-psabi)
else()
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
  find_package(nanobind CONFIG REQUIRED)
  # Without NOMINSIZE, nanobind would compile for size.
  nanobind_add_module(_core NOMINSIZE NB_SUPPRESS_WARNINGS ${native}/module.cpp)
  target_link_libraries(_core PRIVATE kernel)
  install(TARGETS _core LIBRARY DESTINATION hashlife)
  # pip byte-compiles an ordinary install but not an editable one. Where Python may not write
  # bytecode itself, that would double the command's start-up time.
  if(SKBUILD_STATE STREQUAL "editable")
    execute_process(COMMAND ${Python_EXECUTABLE} -m compileall -q hashlife cli
                    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endif()
endif()
