#!/usr/bin/env bash
#SBATCH --job-name=mutagrade-shard
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=4
#SBATCH --time=1:00:00
#SBATCH --requeue
#
# One task of the array that `submit` makes. Arguments: SHARDS OUT [GRADE-ARGUMENT...]
set -euo pipefail

shard=$SLURM_ARRAY_TASK_ID/$1
folder=$2/shards/$SLURM_ARRAY_TASK_ID
shift 2

if [[ -e $folder/done ]]; then
    echo "Shard $shard is already graded"
    exit 0
fi
echo "Shard $shard on $SLURMD_NODENAME: jobs $SLURM_CPUS_ON_NODE, restarts ${SLURM_RESTART_COUNT:-0}"

# Only the compilers' files go to the node's disk. The cache stays where every node can reach it,
# because a requeued task finds there what it has already graded.
scratch=$(mktemp -d "${NODE_SCRATCH:-${SLURM_TMPDIR:-${TMPDIR:-/tmp}}}/mutagrade.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
trap 'exit 143' TERM

TMPDIR=$scratch mutagrade grade --shard "$shard" --out "$folder" --jobs "$SLURM_CPUS_ON_NODE" "$@"

# grade also leaves results when it exits 2 or 3, so their presence does not show that all is well.
touch "$folder/done"
