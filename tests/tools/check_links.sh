#!/bin/bash
# Tests that tools/check-links.py accepts Markdown links that resolve, and no others.
set -euo pipefail
check=$(realpath "$(dirname "$0")/../../tools/check-links.py")
tree=$(mktemp -d)
trap 'rm -rf "$tree"' EXIT

cat >"$tree/other.md" <<'END'
## The host's `fork`, in 3.1

```sh
# comment
```
END

while read -r want line; do
    printf '# Own\n\n%s\n' "$line" >"$tree/page.md"
    got=refused
    if "$check" "$tree/page.md"; then got=accepted; fi
    if [[ $got != "$want" ]]; then
        echo "$line was $got" >&2
        exit 1
    fi
done <<'END'
accepted [a](other.md)
accepted [`a`](other.md#the-hosts-fork-in-31)
accepted [a](#own)
accepted [a](https://example.org/absent.md)
accepted `table[i](absent)`
refused [a](absent.md)
refused ![a](absent.svg)
refused [`a`](other.md#own)
refused [a](other.md#comment)
refused [a](other.md) and [b](#absent)
END
