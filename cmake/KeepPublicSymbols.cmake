# A script that links ARCHIVE into OBJECT, with only fftx's own symbols global. Both libraries are made of that
# object, so neither clashes with another copy of Rust's runtime in the same program.
# NM, LINKER and OBJCOPY name the tools of GNU Binutils.

# The C ABI, the namespace fftx, and what fftx.hpp calls in cxx's runtime: the boxes of our types, and slices. Another
# bridge defines the last too, so they are made weak.
set(public "^(fftx_|_ZNK?4fftx|_ZN4rust10cxxbridge1(3BoxIN4fftx|[89]slice))")

execute_process(COMMAND "${NM}" --defined-only --extern-only --format=posix "${ARCHIVE}"
  OUTPUT_FILE "${OBJECT}.all" ERROR_VARIABLE complaints)
file(STRINGS "${OBJECT}.all" symbols REGEX "${public}")
if(NOT symbols)
  message(FATAL_ERROR "${NM} finds none of fftx's symbols in ${ARCHIVE}: ${complaints}")
endif()
list(TRANSFORM symbols REPLACE " .*" "\n")
file(WRITE "${OBJECT}.public" ${symbols})
list(TRANSFORM symbols PREPEND "--undefined=")
file(WRITE "${OBJECT}.roots" ${symbols})

# A local symbol must not stay in a section group, which a later link could discard for another copy.
execute_process(COMMAND "${LINKER}" --relocatable --gc-sections --force-group-allocation --strip-debug
  "@${OBJECT}.roots" "${ARCHIVE}" -o "${OBJECT}.linked" COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND "${OBJCOPY}" "--keep-global-symbols=${OBJECT}.public" --remove-section=.llvm*
  --wildcard --weaken-symbol=_ZN4rust* "${OBJECT}.linked" "${OBJECT}" COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE "${OBJECT}.all" "${OBJECT}.public" "${OBJECT}.roots" "${OBJECT}.linked")
