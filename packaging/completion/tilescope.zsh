#compdef tilescope tilescope-cli
# Completes tilescope and tilescope-cli from their own --help.

local line action about
local -a asked=(${~words[1]}) specs match mbegin mend

if [[ $service == *-cli ]]; then
  if (( CURRENT == 2 )); then
    for line in ${(f)"$($asked --help 2>/dev/null)"}; do
      [[ $line =~ '^  ([a-z-]+) +(.*)' ]] && specs+=("$match[1]:$match[2]")
    done
    specs+=(--help --version)
    _describe command specs
    return
  fi
  asked+=($words[2])
  shift words
  (( CURRENT-- ))
fi

for line in ${(f)"$($asked --help 2>/dev/null)"}; do
  [[ $line =~ '^  ((-.), )?(--[a-z-]+)(=([^ ]+))? +(.*)' ]] || continue
  case $match[5] in
    PAGE) action="($(LC_ALL=C.UTF-8 LANGUAGE= $asked --help | sed -n 's/^PAGE is one of://p' | tr -d ,.))" ;;
    *\|*) action="(${match[5]//\|/ })" ;;
    FILE* | OTHER) action=_files ;;
    *) action=' ' ;;
  esac
  about="[${match[6]//[\[\]]/}]${match[5]:+:${match[5]//:/}:$action}"
  specs+=("*$match[3]${match[5]:+=}$about")
  [[ -z $match[2] ]] || specs+=("*$match[2]$about")
done
_arguments $specs '*:report:_files'
