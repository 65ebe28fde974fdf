# shellcheck shell=bash
# Completes tilescope and tilescope-cli from their own --help.

_tilescope() {
  local word=$2 before=$3 asked=("${1/#\~/$HOME}") help argument words
  COMPREPLY=()
  # Bash splits --page=memory in three.
  if [[ $before == = ]]; then
    before=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  if [[ $1 == *-cli ]] && ((COMP_CWORD > 1)); then
    asked+=("${COMP_WORDS[1]}")
  fi
  help=$(LC_ALL=C.UTF-8 LANGUAGE='' "${asked[@]}" --help 2>/dev/null)
  if [[ $before =~ ^-[a-z-]+$ && $help =~ \ $before(,\ --[a-z-]+)?=([^ ]+) ]]; then
    argument=${BASH_REMATCH[2]}
  fi
  if [[ $1 == *-cli ]] && ((COMP_CWORD == 1)); then
    words="$(sed -n 's/^  \([a-z-]*\) .*/\1/p' <<<"$help") --help --version"
  elif [[ ${argument-} == PAGE ]]; then
    words=$(sed -n 's/^PAGE is one of://p' <<<"$help" | tr -d ,.)
  elif [[ ${argument-} == *\|* ]]; then
    words=${argument//|/ }
  elif [[ ${argument-} == FILE* || ${argument-} == OTHER || ! ${argument-} && $word != -* ]]; then
    compopt -o default 2>/dev/null
    return 0
  elif [[ ! ${argument-} ]]; then
    words=$(sed -n -E 's/^  (-., )?(--[a-z-]+).*/\2/p' <<<"$help")
  fi
  mapfile -t COMPREPLY < <(compgen -W "${words-}" -- "$word")
}

complete -F _tilescope tilescope tilescope-cli
