# cmake -Dname=NAME -Dfile=FILE -Dsource=OUTPUT.c -P WriteBytes.cmake
# Writes a file as an array of 64-bit words, which compiles eight times as fast as one of bytes. Every
# processor that we build for is little-endian.

file(SIZE ${file} bytes)
file(WRITE ${source} "#include <stddef.h>\nconst size_t stereoscope_${name}_size = ${bytes};\n"
                     "const unsigned long long stereoscope_${name}_words[] = {\n")
foreach(start RANGE 0 ${bytes} 4096)
  file(READ ${file} piece OFFSET ${start} LIMIT 4096 HEX)
  # The zeros fill the last word, and any that are left over go.
  string(LENGTH "${piece}" digits)
  math(EXPR digits "(${digits} + 15) / 16 * 16")
  string(SUBSTRING "${piece}00000000000000" 0 ${digits} piece)
  string(REGEX REPLACE "(..)(..)(..)(..)(..)(..)(..)(..)" "0x\\8\\7\\6\\5\\4\\3\\2\\1,\n" words "${piece}")
  file(APPEND ${source} "${words}")
endforeach()
file(APPEND ${source} "};\n")
