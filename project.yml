title: "spacy_anaphora"
description: "Trains, scores and packages the anaphora pipes. See docs/training.md."

vars:
  # A folder with the corpora, used in place of their public repositories.
  corpora: ""
  # A corpus of your own, such as ARRAU or OntoNotes, to train on in place of the public ones.
  corpus: ""
  # A folder with the pretrained encoder, used in place of the one that the config names.
  encoder: ""
  config: "configs/default.cfg"
  steps: 1900
  refine_steps: 700
  sources: "assets/sources.json"
  plurals: "assets/plurals"
  # The teachers read no text that a dev or test set under this folder comes from.
  labels: "assets"
  work: "work"
  name: "anaphora"
  # The teachers and students of `large`, `default` and `fast`.
  recipe: "configs/recipes/gpu.cfg"
  # The weights whose wrong answers on the labelled data they learn to refuse.
  proposer: "default"
  # Folders with the pretrained encoders of the teachers and the large model, and of the fast one.
  large_encoder: ""
  student: ""
  paper_steps: 6000
  splice_held_out: "conversation,court,essay,letter,podcast"
  splice_steps: 450
  splice_encoder: ""

workflows:
  all: [fetch, convert, train, calibrate, evaluate, package]
  # After `all`: train its weights on.
  refine: [fetch, convert, refine-train, refine-calibrate, evaluate, package]
  # The bundled models. They share their teachers, which train only once.
  large: [fetch, convert, propose, teachers, teach, large-train]
  default: [fetch, convert, propose, teachers, teach, default-train, package]
  fast: [fetch, convert, propose, teachers, teach, fast-train]
  # After the labels of groups change: that last step of theirs alone, on the CPU.
  groups: [fetch, convert, groups-train]
  # After the bundled weights change.
  follow-ups: [follow-ups-fetch, follow-ups-train]
  paper: [fetch, convert, paper-train, paper-tables, paper-ablations]
  splice: [fetch, splice-prepare, splice-systems, splice-compare, splice-plot]
  smoke: [toy-all, toy-recipe]
  splice-classifier: [fetch, splice-train, splice-evaluate]

# In a list, weasel runs a bare variable into a next item that starts with one: keep them apart.
commands:
  # These two always run, as `corpora` and `corpus` may be empty and so cannot be dependencies.
  - name: fetch
    help: "Fetch the corpora, or take them from vars.corpora, and verify them"
    script:
      - >-
        python -m spacy_anaphora.training fetch ${vars.sources} ${vars.work}/corpora
        --corpora=${vars.corpora} --corpus=${vars.corpus}
    deps: ["${vars.sources}"]
    outputs: ["${vars.work}/corpora"]
    no_skip: true

  - name: convert
    help: "Convert the corpora and the plural labels"
    script:
      - >-
        python -m spacy_anaphora.training convert ${vars.work}/corpora ${vars.plurals}
        ${vars.work}/data --corpus=${vars.corpus}
    deps: ["${vars.plurals}"]
    outputs: ["${vars.work}/data"]
    no_skip: true

  - name: train
    help: "Train the three pipes, or resume from the last checkpoint"
    script:
      - >-
        python -m spacy_anaphora.training train ${vars.config} ${vars.work}/trained
        --data=${vars.work}/data --encoder=${vars.encoder} --training.max_steps=${vars.steps}
    deps: ["${vars.work}/data", "${vars.config}"]
    outputs: ["${vars.work}/trained"]

  - name: calibrate
    help: "Fit thresholds and confidence on the development data, and the speaker head"
    script:
      - >-
        python -m spacy_anaphora.training calibrate ${vars.work}/trained ${vars.work}/data
        ${vars.work}/weights --encoder=${vars.encoder}
    deps: ["${vars.work}/trained", "${vars.work}/data"]
    outputs: ["${vars.work}/weights"]

  - name: evaluate
    help: "Score the test data into metrics.json"
    script:
      - >-
        python -m spacy_anaphora.training evaluate ${vars.work}/weights ${vars.work}/data
        ${vars.work}/metrics.json --encoder=${vars.encoder}
    deps: ["${vars.work}/weights", "${vars.work}/data"]
    outputs: ["${vars.work}/metrics.json"]

  - name: package
    help: "Build a model wheel that needs no network"
    script:
      - >-
        python -m spacy_anaphora.training package ${vars.work}/weights ${vars.work}/wheel
        --name=${vars.name} --encoder=${vars.encoder}
    deps: ["${vars.work}/weights"]
    outputs: ["${vars.work}/wheel"]

  - name: bundle
    help: "Make the weights the package's default model"
    script:
      - python -m spacy_anaphora.training bundle ${vars.work}/weights spacy_anaphora/weights/default
    deps: ["${vars.work}/weights"]
    outputs: ["spacy_anaphora/weights/default"]

  - name: groups-train
    help: "Train what finds groups in each bundled model, on its frozen encoder"
    script:
      - >-
        python -m spacy_anaphora.training groups default ${vars.work}/data
        spacy_anaphora/weights/default --cache=${vars.work}/cache --encoder=${vars.encoder}
      - >-
        python -m spacy_anaphora.training groups fast ${vars.work}/data
        spacy_anaphora/weights/fast --cache=${vars.work}/cache --encoder=${vars.student}
      - >-
        python -m spacy_anaphora.training groups large ${vars.work}/data
        spacy_anaphora/weights/large --cache=${vars.work}/cache --encoder=${vars.large_encoder}
    deps: ["${vars.work}/data"]
    outputs:
      - "spacy_anaphora/weights/default/network.safetensors"
      - "spacy_anaphora/weights/fast/network.safetensors"
      - "spacy_anaphora/weights/large/network.safetensors"

  - name: follow-ups-fetch
    help: "Fetch the conversations, which no other workflow needs"
    script:
      - >-
        python -m spacy_anaphora.training fetch assets/follow-ups/sources.json ${vars.work}/corpora
        --corpora=${vars.corpora}
    deps: ["assets/follow-ups/sources.json"]
    outputs: ["${vars.work}/corpora/follow-ups"]

  - name: follow-ups-train
    help: "Train each bundled model's head for follow-up questions, on the CPU"
    script:
      - >-
        python -m spacy_anaphora.training follow-ups default ${vars.work}/corpora/follow-ups
        assets/follow-ups spacy_anaphora/weights/default --encoder=${vars.encoder}
      - >-
        python -m spacy_anaphora.training follow-ups fast ${vars.work}/corpora/follow-ups
        assets/follow-ups spacy_anaphora/weights/fast --encoder=${vars.student}
      - >-
        python -m spacy_anaphora.training follow-ups large ${vars.work}/corpora/follow-ups
        assets/follow-ups spacy_anaphora/weights/large --every=4
        --encoder=${vars.large_encoder}
    deps:
      - "${vars.work}/corpora/follow-ups"
      - "assets/follow-ups"
      - "spacy_anaphora/weights/default/network.safetensors"
      - "spacy_anaphora/weights/fast/network.safetensors"
      - "spacy_anaphora/weights/large/network.safetensors"
    outputs:
      - "spacy_anaphora/weights/default/follow_ups.safetensors"
      - "spacy_anaphora/weights/fast/follow_ups.safetensors"
      - "spacy_anaphora/weights/large/follow_ups.safetensors"

  - name: rehearsal
    help: "Have the large model label the passages that fine-tuning rehearses"
    script:
      - >-
        python -m spacy_anaphora.training rehearsal large ${vars.work}/data
        spacy_anaphora/weights/rehearsal/passages.jsonl --encoder=${vars.large_encoder}
    deps: ["spacy_anaphora/weights/large", "${vars.work}/data"]
    outputs: ["spacy_anaphora/weights/rehearsal/passages.jsonl"]

  - name: refine-train
    help: "Train the weights of `train` further"
    script:
      - >-
        python -m spacy_anaphora.training train configs/refine.cfg ${vars.work}/refined
        --data=${vars.work}/data --encoder=${vars.encoder} --paths.weights=${vars.work}/trained
        --training.max_steps=${vars.refine_steps}
    deps: ["configs/refine.cfg", "${vars.work}/trained", "${vars.work}/data"]
    outputs: ["${vars.work}/refined"]

  - name: refine-calibrate
    help: "Calibrate those weights, in place of the first run's"
    script:
      - >-
        python -m spacy_anaphora.training calibrate ${vars.work}/refined ${vars.work}/data
        ${vars.work}/weights --encoder=${vars.encoder}
    deps: ["${vars.work}/refined", "${vars.work}/data"]
    outputs: ["${vars.work}/weights"]

  - name: propose
    help: "Make lessons of the labelled data, with the wrong answers of vars.proposer"
    script:
      - >-
        python -m spacy_anaphora.training propose ${vars.recipe} ${vars.proposer} ${vars.work}/data
        ${vars.work}/proposed --encoder=${vars.encoder}
    deps: ["${vars.recipe}", "configs/lessons.cfg", "${vars.work}/data"]
    outputs: ["${vars.work}/proposed"]

  - name: teachers
    help: "Train and calibrate the recipe's teachers"
    script:
      - >-
        python -m spacy_anaphora.training teachers ${vars.recipe} ${vars.work}/proposed
        ${vars.work}/data ${vars.work}/teachers --encoder=${vars.large_encoder}
    deps: ["${vars.recipe}", "configs/lessons.cfg", "${vars.work}/proposed", "${vars.work}/data"]
    outputs: ["${vars.work}/teachers"]

  - name: teach
    help: "Have those teachers label unlabelled text, and keep their word vectors"
    script:
      - >-
        python -m spacy_anaphora.training teach ${vars.recipe} ${vars.work}/teachers
        ${vars.work}/proposed ${vars.work}/corpora ${vars.labels} ${vars.work}/lessons
        --encoder=${vars.large_encoder}
    deps:
      - "${vars.recipe}"
      - "configs/lessons.cfg"
      - "${vars.work}/teachers"
      - "${vars.work}/proposed"
      - "${vars.work}/corpora"
      - "${vars.labels}"
    outputs: ["${vars.work}/lessons"]

  - name: default-train
    help: "Train the default model on those lessons, calibrate it, train its groups and score it"
    script:
      - >-
        python -m spacy_anaphora.training student ${vars.recipe} default ${vars.work}/teachers
        ${vars.work}/lessons ${vars.work}/data ${vars.work}/default --encoder=${vars.encoder}
      - >-
        python -m spacy_anaphora.training groups ${vars.work}/default/weights ${vars.work}/data
        ${vars.work}/default/weights --encoder=${vars.encoder}
      - python -m spacy_anaphora.training bundle ${vars.work}/default/weights ${vars.work}/weights
      - >-
        python -m spacy_anaphora.training evaluate ${vars.work}/weights ${vars.work}/data
        ${vars.work}/metrics.json --encoder=${vars.encoder}
    deps: ["${vars.recipe}", "configs/lessons.cfg", "${vars.work}/lessons", "${vars.work}/data"]
    outputs: ["${vars.work}/weights", "${vars.work}/metrics.json"]

  - name: large-train
    help: "Train the large model on those lessons, calibrate it, train its groups and score it"
    script:
      - >-
        python -m spacy_anaphora.training student ${vars.recipe} large ${vars.work}/teachers
        ${vars.work}/lessons ${vars.work}/data ${vars.work}/large --encoder=${vars.large_encoder}
      - >-
        python -m spacy_anaphora.training groups ${vars.work}/large/weights ${vars.work}/data
        ${vars.work}/large/weights --encoder=${vars.large_encoder}
      - >-
        python -m spacy_anaphora.training evaluate ${vars.work}/large/weights ${vars.work}/data
        ${vars.work}/large/metrics.json --encoder=${vars.large_encoder}
    deps: ["${vars.recipe}", "configs/lessons.cfg", "${vars.work}/lessons", "${vars.work}/data"]
    outputs: ["${vars.work}/large/weights", "${vars.work}/large/metrics.json"]

  - name: large-bundle
    help: "Make those weights the package's large model"
    script:
      - >-
        python -m spacy_anaphora.training bundle ${vars.work}/large/weights
        spacy_anaphora/weights/large
    deps: ["${vars.work}/large/weights"]
    outputs: ["spacy_anaphora/weights/large"]

  - name: fast-train
    help: "Train the fast model on those lessons, calibrate it, train its groups and score it"
    script:
      - >-
        python -m spacy_anaphora.training student ${vars.recipe} fast ${vars.work}/teachers
        ${vars.work}/lessons ${vars.work}/data ${vars.work}/fast --encoder=${vars.student}
      - >-
        python -m spacy_anaphora.training groups ${vars.work}/fast/weights ${vars.work}/data
        ${vars.work}/fast/weights --encoder=${vars.student}
      - >-
        python -m spacy_anaphora.training evaluate ${vars.work}/fast/weights ${vars.work}/data
        ${vars.work}/fast/metrics.json --encoder=${vars.student}
    deps: ["${vars.recipe}", "configs/lessons.cfg", "${vars.work}/lessons", "${vars.work}/data"]
    outputs: ["${vars.work}/fast/weights", "${vars.work}/fast/metrics.json"]

  - name: fast-bundle
    help: "Make those weights the package's fast model"
    script:
      - >-
        python -m spacy_anaphora.training bundle ${vars.work}/fast/weights
        spacy_anaphora/weights/fast
    deps: ["${vars.work}/fast/weights"]
    outputs: ["spacy_anaphora/weights/fast"]

  - name: paper-train
    help: "Train the system of Stay Together in each of its modes, and its ablations"
    script:
      - >-
        python -m spacy_anaphora.training.paper train ${vars.work}/data ${vars.work}/paper
        --steps=${vars.paper_steps} --cache=${vars.work}/paper/cache --encoder=${vars.encoder}
    deps: ["configs/stay_together.cfg", "${vars.work}/data"]
    outputs:
      - "${vars.work}/paper/pretrained"
      - "${vars.work}/paper/joint"
      - "${vars.work}/paper/marginal"
      - "${vars.work}/paper/gold"
      - "${vars.work}/paper/full"
      - "${vars.work}/paper/no_history"
      - "${vars.work}/paper/no_oracle"
      - "${vars.work}/paper/no_lexical"

  - name: paper-tables
    help: "Make the paper's Tables 3 to 7, and the analysis of its section 6.4"
    script:
      - >-
        python -m spacy_anaphora.training.paper tables ${vars.work}/data ${vars.work}/paper/tables
        Default=default JOINT=${vars.work}/paper/joint Marginal-loss=${vars.work}/paper/marginal
        PRE-TRAINED=${vars.work}/paper/pretrained --gold-weights=${vars.work}/paper/gold
        --cache=${vars.work}/paper/cache --encoder=${vars.encoder}
    deps:
      - "${vars.work}/data"
      - "${vars.work}/paper/pretrained"
      - "${vars.work}/paper/joint"
      - "${vars.work}/paper/marginal"
      - "${vars.work}/paper/gold"
    outputs: ["${vars.work}/paper/tables.json", "${vars.work}/paper/tables.md"]

  - name: paper-ablations
    help: "Score the ablations of cluster history, oracle clusters and lexical vectors"
    script:
      - >-
        python -m spacy_anaphora.training.paper ablations ${vars.work}/data
        ${vars.work}/paper/ablations Full=${vars.work}/paper/full
        No-cluster-history=${vars.work}/paper/no_history
        No-oracle-clusters=${vars.work}/paper/no_oracle
        No-lexical-vectors=${vars.work}/paper/no_lexical
        --cache=${vars.work}/paper/cache --encoder=${vars.encoder}
    deps:
      - "${vars.work}/data"
      - "${vars.work}/paper/full"
      - "${vars.work}/paper/no_history"
      - "${vars.work}/paper/no_oracle"
      - "${vars.work}/paper/no_lexical"
    outputs: ["${vars.work}/paper/ablations.json", "${vars.work}/paper/ablations.md"]

  - name: splice-prepare
    help: "Add singletons to OntoGUM's training part, and set the held-out genres aside"
    script:
      - >-
        python -m spacy_anaphora.splice prepare ${vars.work}/corpora/gum ${vars.work}/splice/data
        --held-out=${vars.splice_held_out}
    deps: ["${vars.work}/corpora/gum"]
    outputs: ["${vars.work}/splice/data"]

  - name: splice-systems
    help: "Train the end-to-end baseline, and SPLICE with each detector"
    script:
      - >-
        python -m spacy_anaphora.training train configs/splice_baseline.cfg
        ${vars.work}/splice/trained/baseline --data=${vars.work}/splice/data
        --encoder=${vars.splice_encoder} --training.max_steps=${vars.splice_steps}
      - >-
        python -m spacy_anaphora.training train configs/splice.cfg
        ${vars.work}/splice/trained/biaffine --data=${vars.work}/splice/data
        --encoder=${vars.splice_encoder} --training.max_steps=${vars.splice_steps}
      - >-
        python -m spacy_anaphora.training train configs/splice_set.cfg
        ${vars.work}/splice/trained/set --data=${vars.work}/splice/data
        --encoder=${vars.splice_encoder} --training.max_steps=${vars.splice_steps}
    deps: ["configs", "${vars.work}/splice/data"]
    outputs: ["${vars.work}/splice/trained"]

  - name: splice-compare
    help: "Score them and the upper bounds, in domain and on the held-out genres"
    script:
      - >-
        python -m spacy_anaphora.splice compare ${vars.work}/splice/data
        ${vars.work}/splice/trained ${vars.work}/splice/results --encoder=${vars.splice_encoder}
    deps: ["${vars.work}/splice/data", "${vars.work}/splice/trained"]
    outputs: ["${vars.work}/splice/results/report.json"]

  - name: splice-plot
    help: "Plot CoNLL F1 as an oracle raises mention recall and precision"
    script:
      - >-
        python -m spacy_anaphora.splice plot ${vars.work}/splice/results/report.json
        ${vars.work}/splice/results/oracle.svg
    deps: ["${vars.work}/splice/results/report.json"]
    outputs: ["${vars.work}/splice/results/oracle.svg"]

  - name: splice-train
    help: "Train the bundled mention classifier of add-singletons"
    script:
      - >-
        python -m spacy_anaphora.splice train ${vars.work}/corpora/gum/dep/train
        --trees ${vars.work}/corpora/gum/const/train --dev ${vars.work}/corpora/gum/dep/dev
        --dev-trees ${vars.work}/corpora/gum/const/dev --skip-non-commercial
        -o spacy_anaphora/weights/splice/classifier.ubj
    deps: ["${vars.work}/corpora/gum"]
    outputs: ["spacy_anaphora/weights/splice/classifier.ubj"]

  - name: splice-evaluate
    help: "Score the singletons that it adds to OntoGUM's test part"
    script:
      - >-
        python -m spacy_anaphora.splice evaluate ${vars.work}/corpora/gum/ontogum/test
        --key ${vars.work}/corpora/gum/dep/test --trees ${vars.work}/corpora/gum/const/test
        -o ${vars.work}/splice.json
    deps: ["${vars.work}/corpora/gum", "spacy_anaphora/weights/splice/classifier.ubj"]
    outputs: ["${vars.work}/splice.json"]

  - name: toy-all
    help: "Run the workflow `all` on the fixtures, with a tiny random encoder"
    script:
      - python -m spacy_anaphora.training toy-encoder ${vars.work}/smoke/encoder
      - >-
        python -m spacy project run all . --vars.work ${vars.work}/smoke --vars.encoder
        ${vars.work}/smoke/encoder --vars.corpora assets/smoke/corpora --vars.sources
        assets/smoke/sources.json --vars.plurals assets/smoke/plurals --vars.config configs/toy.cfg
        --vars.steps 60 --vars.name toy
    deps: ["assets/smoke"]
    outputs: ["${vars.work}/smoke/weights", "${vars.work}/smoke/wheel"]
    no_skip: true

  - name: toy-recipe
    help: "Run the workflow `fast` on them, with the wrong answers of those weights"
    script:
      - >-
        python -m spacy project run fast . --vars.work ${vars.work}/smoke --vars.encoder
        ${vars.work}/smoke/encoder --vars.corpora assets/smoke/corpora --vars.sources
        assets/smoke/sources.json --vars.plurals assets/smoke/plurals --vars.recipe
        configs/recipes/toy.cfg --vars.proposer ${vars.work}/smoke/weights --vars.large_encoder
        ${vars.work}/smoke/encoder --vars.student ${vars.work}/smoke/encoder
    deps: ["assets/smoke", "${vars.work}/smoke/weights"]
    outputs: ["${vars.work}/smoke/fast/weights"]
    no_skip: true
