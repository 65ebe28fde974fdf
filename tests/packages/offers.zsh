# Prints what zsh offers at the end of each line. Its completion runs only on a terminal, so this gives it one.
# Usage: zsh -f offers.zsh FOLDER_OF_FUNCTIONS LINE...
zmodload zsh/zpty
export FUNCTIONS=$1 OFFERS=$1/offers
shift
: >$OFFERS
cat >$FUNCTIONS/setup <<'SETUP'
fpath=($FUNCTIONS $fpath)
autoload compinit && compinit -u -D
compadd() {
  local -a found
  (( ${@[(I)-[ADO]]} )) || { builtin compadd -O found "$@"; print -rl -- $found >>$OFFERS }
  builtin compadd "$@"
}
offer() { zle complete-word; BUFFER=; print FINI''SHED }
zle -N offer
bindkey '^T' offer
unsetopt auto_list
print STAR''TED
SETUP
zpty shell zsh -f -i
zpty -w shell "source $FUNCTIONS/setup"
zpty -r shell seen '*STARTED*'
for line; do
  zpty -w -n shell "$line"$'\C-t'
  zpty -r shell seen '*FINISHED*'
done
zpty -d shell
cat $OFFERS
