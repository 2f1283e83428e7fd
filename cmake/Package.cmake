# Makes the libraries, and the files by which CMake and pkg-config find them. Those name no absolute path.

include(CMakePackageConfigHelpers)

# Until 1.0, each minor version may change the ABI.
set(abi_version ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# Installs `package`.pc.
function(fftx_install_pkgconfig package requires include libraries private_libraries)
  set(to_prefix "${CMAKE_INSTALL_PREFIX}")
  cmake_path(RELATIVE_PATH to_prefix BASE_DIRECTORY "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig")
  cmake_path(APPEND libdir "\${prefix}" "${CMAKE_INSTALL_LIBDIR}")
  cmake_path(APPEND includedir "\${prefix}" "${include}")
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/package.pc.in" "${package}.pc" @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/${package}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

# Adds and installs lib<NAME>.so as fftx::<alias>, and lib<NAME>.a as fftx::<alias>_static. REQUIRES is the NAME of
# another such pair.
function(fftx_add_libraries alias)
  cmake_parse_arguments(PARSE_ARGV 1 the "" "NAME;OBJECTS;REQUIRES;BUILD_INCLUDE;INSTALL_INCLUDE" SYSTEM_LIBRARIES)
  add_library(${the_NAME} SHARED "${the_OBJECTS}")
  add_library(${the_NAME}_static STATIC "${the_OBJECTS}")
  set_target_properties(${the_NAME} PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${abi_version} INSTALL_RPATH "$ORIGIN")
  target_link_options(${the_NAME} PRIVATE LINKER:-Bsymbolic-functions)
  foreach(suffix "" _static)
    set(library ${the_NAME}${suffix})
    add_library(fftx::${alias}${suffix} ALIAS ${library})
    set_target_properties(${library} PROPERTIES OUTPUT_NAME ${the_NAME} EXPORT_NAME ${alias}${suffix})
    target_include_directories(${library} INTERFACE
      "$<BUILD_INTERFACE:${the_BUILD_INCLUDE}>" "$<INSTALL_INTERFACE:${the_INSTALL_INCLUDE}>")
    target_link_libraries(${library} PRIVATE ${the_SYSTEM_LIBRARIES})
    if(the_REQUIRES)
      target_link_libraries(${library} PUBLIC ${the_REQUIRES}${suffix})
    endif()
    install(TARGETS ${library} EXPORT fftx)
  endforeach()

  # A linker prefers the shared library even after `pkg-config --static`, so the archive has a package of its own.
  string(REPLACE _ - package ${the_NAME})
  list(TRANSFORM the_SYSTEM_LIBRARIES PREPEND -l)
  list(JOIN the_SYSTEM_LIBRARIES " " system)
  list(TRANSFORM the_REQUIRES APPEND -static OUTPUT_VARIABLE requires_static)
  fftx_install_pkgconfig(${package} "${the_REQUIRES}" "${the_INSTALL_INCLUDE}" -l${the_NAME} "${system}")
  fftx_install_pkgconfig(${package}-static "${requires_static}" "${the_INSTALL_INCLUDE}"
    "-l:lib${the_NAME}.a ${system}" "")
endfunction()

# Installs what find_package(fftx) reads.
function(fftx_install_package)
  set(folder "${CMAKE_INSTALL_LIBDIR}/cmake/fftx")
  install(EXPORT fftx NAMESPACE fftx:: FILE fftxTargets.cmake DESTINATION "${folder}")
  write_basic_package_version_file(fftxConfigVersion.cmake COMPATIBILITY SameMinorVersion)
  install(FILES "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/fftxConfig.cmake" "${PROJECT_BINARY_DIR}/fftxConfigVersion.cmake"
    DESTINATION "${folder}")
endfunction()
