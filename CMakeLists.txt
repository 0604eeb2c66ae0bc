cmake_minimum_required(VERSION 3.26)
project(hashlife LANGUAGES NONE)

option(HASHLIFE_WERROR "Treat the kernel's warnings as errors" OFF)
option(HASHLIFE_KERNEL_TEST "Build the kernel's own test in place of the Python module" OFF)

include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER)
  enable_language(CXX)
endif()
# Visual C++ lacks the vector extensions that the kernel is written in.
if(NOT CMAKE_CXX_COMPILER OR MSVC OR CMAKE_CXX_SIMULATE_ID STREQUAL "MSVC")
  message(FATAL_ERROR "Building hashlife needs GCC or Clang (on Windows, MinGW-w64), and neither "
                      "was found. Install one, or install a wheel: docs/install.md says how.")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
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
set(avx2 -mavx2)
set(avx512 -mavx512bw -mavx512vl)
set(processors "${CMAKE_SYSTEM_PROCESSOR}")
if(APPLE AND CMAKE_OSX_ARCHITECTURES)
  # A Mac may build for the other processor, or for both in one command.
  set(processors "${CMAKE_OSX_ARCHITECTURES}")
  list(TRANSFORM avx2 PREPEND "-Xarch_x86_64 ")
  list(TRANSFORM avx512 PREPEND "-Xarch_x86_64 ")
endif()
if(processors MATCHES "x86_64|AMD64|amd64")
  foreach(path avx2 avx512)
    list(JOIN ${path} " " flags)
    set_source_files_properties(${native}/leaf/path_${path}.cpp PROPERTIES COMPILE_FLAGS "${flags}")
  endforeach()
endif()

if(MINGW)
  # Users have none of this compiler's libraries.
  target_link_options(kernel PUBLIC -static)
  # On Windows, GCC spills wide vectors as if the stack were aligned for them, and it is not.
  target_compile_options(kernel PUBLIC $<$<CXX_COMPILER_ID:GNU>:-Wa,-muse-unaligned-vector-move>)
endif()

if(HASHLIFE_KERNEL_TEST)
  add_executable(kernel_test tests/native/kernel_test.cpp)
  target_link_libraries(kernel_test PRIVATE kernel)
  # Its emulated vectors are passed in memory, which would matter only between libraries.
  target_compile_options(kernel_test PRIVATE -Wno-psabi)
else()
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
  find_package(nanobind CONFIG REQUIRED)
  # Without NOMINSIZE, nanobind would compile for size.
  nanobind_add_module(_core NOMINSIZE NB_SUPPRESS_WARNINGS ${native}/module.cpp
                      ${native}/module_ash.cpp ${native}/module_mosaic.cpp
                      ${native}/module_soups.cpp)
  target_link_libraries(_core PRIVATE kernel)
  install(TARGETS _core LIBRARY DESTINATION hashlife)
  # pip byte-compiles an ordinary install but not an editable one. Where Python may not write
  # bytecode itself, that would double the command's start-up time.
  if(SKBUILD_STATE STREQUAL "editable")
    execute_process(COMMAND ${Python_EXECUTABLE} -m compileall -q hashlife cli
                    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endif()
endif()
