# cmake -Dprogram=... -Dversion=... -Dtemplate=... -Dpage=... -P WriteManPage.cmake
# The page holds the program's own help, so the two cannot differ.
execute_process(COMMAND ${program} --help all OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\\" "\\e" help "${help}")
string(REPLACE "-" "\\-" help "${help}")
string(REPLACE "'" "\\(aq" help "${help}")
configure_file(${template} ${page} @ONLY)
