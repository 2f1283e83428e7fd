# Runs Cargo, and makes one object file of its archive.

find_program(FFTX_CARGO cargo HINTS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin" DOC "Cargo, from https://rustup.rs")
if(NOT FFTX_CARGO)
  message(FATAL_ERROR "fftx needs Rust (https://rustup.rs): put cargo on PATH, or set FFTX_CARGO")
endif()
# CMake's own choice may be LLVM's tools, which lack an option that KeepPublicSymbols.cmake needs.
find_program(FFTX_LD NAMES ld.bfd ld REQUIRED)
find_program(FFTX_NM nm REQUIRED)
find_program(FFTX_OBJCOPY objcopy REQUIRED)
mark_as_advanced(FFTX_LD FFTX_NM FFTX_OBJCOPY)

# Adds the target fftx_core, sets `result` to the object file that it makes, and installs the programs.
function(fftx_cargo_build result)
  string(REGEX REPLACE "^(dev|test)$" debug folder "${FFTX_CARGO_PROFILE}")
  set(folder "${FFTX_CARGO_TARGET_DIR}/${folder}")
  set(archive "${folder}/libfftx_ffi.a")
  set(selection --package fftx-ffi --lib)
  if(FFTX_PROGRAMS)
    list(APPEND selection --package fftx-tool --bin fftx --package fftx-poisson --bin fftx-poisson)
    install(PROGRAMS "${folder}/fftx" "${folder}/fftx-poisson" TYPE BIN)
  endif()

  # Cargo builds the bridge again whenever CXX changes, so the default compiler is not named.
  find_program(default_cxx c++ NO_CACHE)
  set(environment)
  if(CMAKE_CXX_COMPILER AND NOT CMAKE_CXX_COMPILER STREQUAL default_cxx)
    set(environment "CXX=${CMAKE_CXX_COMPILER}")
  endif()

  # Only Cargo knows what is out of date, so it runs in every build. It leaves an archive that is current untouched.
  add_custom_target(fftx_cargo
    COMMAND "${CMAKE_COMMAND}" -E env ${environment} "${FFTX_CARGO}" build --locked ${selection}
      --profile "${FFTX_CARGO_PROFILE}" --target-dir "${FFTX_CARGO_TARGET_DIR}" ${FFTX_CARGO_FLAGS}
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${archive}" "${PROJECT_BINARY_DIR}"
    BYPRODUCTS "${PROJECT_BINARY_DIR}/libfftx_ffi.a"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    USES_TERMINAL VERBATIM)

  set(object "${PROJECT_BINARY_DIR}/fftx_core.o")
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/KeepPublicSymbols.cmake")
  add_custom_command(OUTPUT "${object}"
    COMMAND "${CMAKE_COMMAND}" "-DNM=${FFTX_NM}" "-DLINKER=${FFTX_LD}" "-DOBJCOPY=${FFTX_OBJCOPY}"
      -DARCHIVE=libfftx_ffi.a -DOBJECT=fftx_core.o -P "${script}"
    DEPENDS "${PROJECT_BINARY_DIR}/libfftx_ffi.a" "${script}"
    WORKING_DIRECTORY "${PROJECT_BINARY_DIR}"
    VERBATIM)
  add_custom_target(fftx_core DEPENDS "${object}")
  add_dependencies(fftx_core fftx_cargo)
  set(${result} "${object}" PARENT_SCOPE)
endfunction()
