# Two faults of GCC 12.2's standard library show only on Windows. This builds with corrected copies of
# its headers. A later GCC's headers lack the faulty lines, and are left alone.

# stereoscope_correct_header(NAME FAULTY CORRECTED)
function(stereoscope_correct_header name faulty corrected)
  foreach(folder IN LISTS CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
    if(NOT EXISTS ${folder}/${name})
      continue()
    endif()
    file(READ ${folder}/${name} header)
    string(REPLACE "${faulty}" "${corrected}" changed "${header}")
    if(NOT changed STREQUAL header)
      # A folder for each, as neither Ninja nor ccache would notice a new file in an old one.
      cmake_path(GET name STEM stem)
      set(copies ${PROJECT_BINARY_DIR}/corrected/${stem})
      file(WRITE ${copies}/${name}.new "${changed}")
      file(COPY_FILE ${copies}/${name}.new ${copies}/${name} ONLY_IF_DIFFERENT)
      target_include_directories(stereoscope_options SYSTEM INTERFACE ${copies})
    endif()
  endforeach()
endfunction()

# A path writes UTF-8 but reads Latin-1, so a name with an accent becomes another file's (GCC's bug 95048).
stereoscope_correct_header(bits/fs_path.h
  "_UCvt : std::codecvt<wchar_t, char, std::mbstate_t>" "_UCvt : std::codecvt_utf8_utf16<wchar_t>")

# Waiting on an atomic can miss its wake-up, so stopping a thread sometimes hangs (bug 106183). Only
# stop tokens wait so here, and only for microseconds. The caller looks again after each yield.
stereoscope_correct_header(bits/atomic_wait.h
  "lock_guard<mutex> __l(_M_mtx);\n\t    _M_cv.wait(_M_mtx);" "__gthread_yield();")
