#!/usr/bin/env bash
#SBATCH --job-name=mutagrade-merge
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --time=0:30:00
#SBATCH --requeue
#
# Runs once every task of the array has ended, however it ended. Arguments: SHARDS OUT
set -euo pipefail

shards=$1 out=$2
folders=() failed=0
for ((shard = 1; shard <= shards; shard++)); do
    folders+=("$out/shards/$shard")
    if [[ ! -e $out/shards/$shard/done ]]; then
        echo "Shard $shard/$shards failed or was cancelled; see $out/logs/shard-$shard.log" >&2
        failed=1
    fi
done
if ((failed)); then
    echo "Nothing was merged" >&2
    exit 2
fi
exec mutagrade merge --out "$out" "${folders[@]}"
