# shellcheck shell=bash
# Bash completion. Commands, options and their choices come from the program's own help.

_stereoscope() {
  local program=$1 word=$2 previous=$3 commands subcommand help choices
  commands=$("$program" --help all | sed -nE 's/^Usage: stereoscope \[?([a-z]+).*/\1/p')
  subcommand=$(grep -Fx -- "${COMP_WORDS[1]}" <<<"$commands" || echo view)
  # One line for each option.
  help=$("$program" "$subcommand" --help | sed -zE 's/\n {3,}/ /g')
  if [[ $word == -* ]]; then
    choices=$(grep -oE '^  -[^ ]+' <<<"$help" | tr ',' '\n')
  elif [[ $previous == help ]]; then
    choices="$commands sources keys all"
  elif [[ $previous == --exposure ]]; then
    choices=auto
  elif [[ $previous == --layout ]]; then
    choices=$(sed -nE 's/^  --layout .*One of //p' <<<"$help" | tr -d ',')
  elif [[ $previous == --write ]]; then
    choices='disparity depth cloud'
  elif [[ $previous =~ ^--[a-z-]+$ ]]; then
    choices=$(sed -nE "s/^  $previous ([a-z0-9|-]+\|[a-z0-9|-]+)( .*|$)/\1/p" <<<"$help" | tr '|' ' ')
  elif ((COMP_CWORD == 1)); then
    choices="$commands demo help"
    compopt -o filenames
    mapfile -t COMPREPLY < <(compgen -f -- "$word")
  fi
  mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _stereoscope stereoscope
