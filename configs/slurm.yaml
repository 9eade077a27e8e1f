# yaml-language-server: $schema=../config.schema.json
# Mining on a Slurm cluster. See the scripts, and then submit them for a corpus of your own:
#   treemill mine configs/slurm.yaml --executor slurm --dry-run
#   treemill mine configs/slurm.yaml corpus -o /scratch/dataset --executor slurm --set slurm.shards=32
inputDir: examples/java
outputDir: out/slurm
storage: { name: code2seq, maxPathContextsPerEntity: 200 }
slurm:
  shards: 2
  time: 1h
  memory: 4G
  cpus: 2
  merge: { time: 4h, memory: 8G }
  # partition: cpu
  # account: my-lab
  # options: { mail-type: [END, FAIL] }
  # setup: module load gcc
