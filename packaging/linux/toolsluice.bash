# shellcheck shell=bash
# Reads commands and options from the program's own help, so it needs no list of its own.
_toolsluice() {
    local -r program=${1/#\~\//$HOME/} word=${COMP_WORDS[COMP_CWORD]}
    local -a typed=("${COMP_WORDS[@]:1:COMP_CWORD-1}")
    local commands command choices=
    COMPREPLY=()
    # What follows -- is the server's own command line.
    [[ " ${typed[*]} " != *" -- "* ]] || return 0
    while [[ ${typed[0]:-} == --home || ${typed[0]:-} == --verbose ]]; do
        if [[ ${typed[0]} == --home ]]; then
            # Bash splits --home=DIR into three words.
            [[ ${typed[1]:-} != = ]] || typed=("${typed[@]:1}")
            ((${#typed[@]} > 1)) || return 0
            typed=("${typed[@]:1}")
        fi
        typed=("${typed[@]:1}")
    done

    commands=$("$program" --help 2>/dev/null | sed -nE 's/^  ([a-z-]+( [a-z]+)?)  .*/\1/p')
    command=$(grep -xF -e "${typed[0]:-}" -e "${typed[*]:0:2}" <<<"$commands")
    if ((${#typed[@]} == 0)); then
        choices="$(cut -d ' ' -f 1 <<<"$commands" | uniq) --home --verbose --help --version"
    elif [[ -z $command ]] && ((${#typed[@]} == 1)); then
        choices=$(awk -v group="${typed[0]}" '$1 == group { print $2 }' <<<"$commands")
    elif [[ -n $command && $word == -* ]]; then
        read -ra typed <<<"$command"
        choices=$("$program" "${typed[@]}" --help 2>/dev/null | sed -nE '/^Options:/,$ s/^  (--[a-z-]+).*/\1/p')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _toolsluice toolsluice
