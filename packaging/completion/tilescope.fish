# Completes tilescope and tilescope-cli from their own --help.

function __tilescope_complete
    set -l words (commandline -opc)
    set -l word (commandline -ct)
    set -l asked $words[1]
    if string match -q -- '*-cli' $asked
        if not set -q words[2]
            command $asked --help 2>/dev/null | string replace -rf '^  ([a-z-]+) +' '$1\t'
            printf '%s\n' --help --version
            return
        end
        set -a asked $words[2]
    end
    set -l help (command $asked --help 2>/dev/null)
    set -l joined (string match -r -- '^--[a-z-]+=' $word)
    set -l option (string match -r -- '^-[a-z-]+' $joined $words[-1])[1]
    set -l argument (string replace -rf -- "^ .* $option(, --[a-z-]+)?=(\S+).*" '$2' $help)[1]
    switch "$argument"
        case PAGE
            printf '%s\n' "$joined"(env LC_ALL=C.UTF-8 LANGUAGE= $asked --help | string replace -rf '^PAGE is one of:' '' | string match -ra '[a-z-]+')
        case '*|*'
            printf '%s\n' "$joined"(string split '|' $argument)
        case 'FILE*' OTHER
            printf '%s\n' "$joined"(__fish_complete_path (string replace -r -- '^--[a-z-]+=' '' $word))
        case ''
            if string match -q -- '-*' $word
                string replace -rf -- '^  (-., )?(--[a-z-]+)\S* +' '$2\t' $help
            else
                __fish_complete_path $word
            end
    end
end

for program in tilescope tilescope-cli
    complete -c $program -e
    complete -c $program -f -a '(__tilescope_complete)'
end
