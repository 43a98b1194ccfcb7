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
  sources: "assets/sources.json"
  plurals: "assets/plurals"
  work: "work"
  name: "anaphora"
  refine_steps: 700
  taught_words: 200000
  taught_steps: 1500
  taught_finish_steps: 180
  mix_steps: 120
  large_steps: 1800
  large_refine_steps: 300
  large_deep_layers: 11
  large_deep_steps: 1500
  # A folder with the large model's pretrained encoder.
  large_encoder: ""
  # The weights that teach the fast model, and a folder with the student's pretrained encoder.
  teacher: "default"
  student: ""
  fast_words: 120000
  fast_start_steps: 700
  fast_steps: 1400
  fast_refine_words: 200000
  fast_snippet_words: 250000
  fast_refine_steps: 1200
  fast_finish_steps: 2200
  paper_steps: 6000
  splice_held_out: "conversation,court,essay,letter,podcast"
  splice_steps: 450
  splice_encoder: ""

workflows:
  all: [fetch, convert, train, calibrate, evaluate, package]
  # After `all`: train its weights on.
  refine: [fetch, convert, refine-train, refine-calibrate, evaluate, package]
  # The bundled models. The large one teaches the default, which teaches the fast one.
  large:
    - fetch
    - convert
    - train
    - large-start
    - large-train
    - large-refine
    - large-deepen
    - large-calibrate
    - large-evaluate
  default:
    - fetch
    - convert
    - train
    - teach
    - taught-train
    - taught-refine
    - taught-finish
    - taught-calibrate
    - evaluate
    - package
  fast:
    - fetch
    - convert
    - fast-teach
    - fast-start
    - fast-train
    - fast-teach-more
    - fast-refine
    - fast-finish
    - fast-calibrate
    - fast-evaluate
  paper: [fetch, convert, paper-train, paper-tables, paper-ablations]
  splice: [fetch, splice-prepare, splice-systems, splice-compare, splice-plot]
  mix: [fetch, convert, compare-sources]
  smoke: [toy-encoder, toy-all]
  splice-classifier: [fetch, splice-train, splice-evaluate]

commands:
  - name: fetch
    help: "Fetch the corpora, or take them from vars.corpora, and verify them"
    script:
      - >-
        python -m spacy_anaphora.training fetch ${vars.sources} ${vars.work}/corpora
        --corpora=${vars.corpora} --corpus=${vars.corpus}

  - name: convert
    help: "Convert the corpora and the plural labels"
    script:
      - >-
        python -m spacy_anaphora.training convert ${vars.work}/corpora ${vars.plurals}
        ${vars.work}/data --corpus=${vars.corpus}

  - name: train
    help: "Train the three pipes, or resume from the last checkpoint"
    script:
      - >-
        python -m spacy_anaphora.training train ${vars.config} ${vars.work}/trained
        --data=${vars.work}/data --encoder=${vars.encoder} --training.max_steps=${vars.steps}

  - name: calibrate
    help: "Fit thresholds and confidence on the development data, and the speaker head"
    script:
      - >-
        python -m spacy_anaphora.training calibrate ${vars.work}/trained ${vars.work}/data
        ${vars.work}/weights --encoder=${vars.encoder}

  - name: evaluate
    help: "Score the test data into metrics.json"
    script:
      - >-
        python -m spacy_anaphora.training evaluate ${vars.work}/weights ${vars.work}/data
        ${vars.work}/metrics.json --encoder=${vars.encoder}

  - name: package
    help: "Build a model wheel that needs no network"
    script:
      - >-
        python -m spacy_anaphora.training package ${vars.work}/weights ${vars.work}/wheel
        --name=${vars.name} --encoder=${vars.encoder}

  - name: bundle
    help: "Make the weights the package's default"
    script:
      - >-
        python -m spacy_anaphora.training bundle ${vars.work}/weights
        spacy_anaphora/weights/default

  - name: rehearsal
    help: "Have the fast model label the passages that fine-tuning rehearses"
    script:
      - >-
        python -m spacy_anaphora.training rehearsal fast ${vars.work}/data
        spacy_anaphora/weights/rehearsal/passages.jsonl --encoder=${vars.student}

  - name: refine-train
    help: "Train the weights of `train` further"
    script:
      - >-
        python -m spacy_anaphora.training train configs/refine.cfg ${vars.work}/refined
        --data=${vars.work}/data --encoder=${vars.encoder}
        --paths.weights=${vars.work}/trained --training.max_steps=${vars.refine_steps}

  - name: refine-calibrate
    help: "Calibrate those weights, in place of the first run's"
    script:
      - >-
        python -m spacy_anaphora.training calibrate ${vars.work}/refined ${vars.work}/data
        ${vars.work}/weights --encoder=${vars.encoder}

  - name: teach
    help: "Have the large model label unlabelled text, and keep its word vectors"
    script:
      - >-
        python -m spacy_anaphora.training teach large ${vars.work}/corpora/text ${vars.plurals}
        ${vars.work}/data ${vars.work}/lessons --words=${vars.taught_words}
        --encoder=${vars.large_encoder}

  - name: taught-train
    help: "Train the weights of `train` on gold labels and the large model's"
    script:
      - >-
        python -m spacy_anaphora.training train configs/taught.cfg ${vars.work}/taught
        --data=${vars.work}/data --encoder=${vars.encoder} --paths.weights=${vars.work}/trained
        --paths.silver=${vars.work}/lessons/silver.spacy
        --paths.teacher=${vars.work}/lessons/teacher.safetensors
        --training.max_steps=${vars.taught_steps}

  - name: taught-refine
    help: "Train those weights on, on gold labels alone"
    script:
      - >-
        python -m spacy_anaphora.training train configs/refine.cfg ${vars.work}/taught-refined
        --data=${vars.work}/data --encoder=${vars.encoder} --paths.weights=${vars.work}/taught
        --training.max_steps=${vars.refine_steps}

  - name: taught-finish
    help: "End with a few steps at half the learning rate, and with more of TNE"
    script:
      - >-
        python -m spacy_anaphora.training train configs/refine.cfg ${vars.work}/taught-finished
        --data=${vars.work}/data --encoder=${vars.encoder}
        --paths.weights=${vars.work}/taught-refined --training.max_steps=${vars.taught_finish_steps}
        --system.seed=2 --corpora.train.shares.tne=0.2
        --training.optimizer.learn_rate.initial_rate=0.00015

  - name: taught-calibrate
    help: "Calibrate those weights, in place of the first stage's"
    script:
      - >-
        python -m spacy_anaphora.training calibrate ${vars.work}/taught-finished
        ${vars.work}/data ${vars.work}/weights --encoder=${vars.encoder}

  - name: compare-sources
    help: "Train the default briefly with each further source of data, and score each run on dev"
    script:
      - >-
        python -m spacy_anaphora.training compare-sources default configs/refine.cfg
        ${vars.work}/data ${vars.work}/sources.json --steps=${vars.mix_steps} --encoder=${vars.encoder}

  - name: large-start
    help: "Put the heads of `train` on the large encoder"
    script:
      - >-
        python -m spacy_anaphora.training transplant ${vars.work}/trained configs/large.cfg
        ${vars.work}/data ${vars.work}/large/started --encoder=${vars.encoder}
        --new-encoder=${vars.large_encoder}

  - name: large-train
    help: "Train the large model, over a cache of its frozen layers"
    script:
      - >-
        python -m spacy_anaphora.training train configs/large.cfg ${vars.work}/large/trained
        --data=${vars.work}/data --encoder=${vars.large_encoder} --cache=${vars.work}/large/cache
        --paths.weights=${vars.work}/large/started --training.max_steps=${vars.large_steps}

  - name: large-refine
    help: "Train the large model on, with more of GUM"
    script:
      - >-
        python -m spacy_anaphora.training train configs/refine.cfg ${vars.work}/large/refined
        --data=${vars.work}/data --encoder=${vars.large_encoder} --cache=${vars.work}/large/cache
        --paths.weights=${vars.work}/large/trained --training.max_steps=${vars.large_refine_steps}

  - name: large-deepen
    help: "Give more of the large model's layers adapters, and train it on"
    script:
      - >-
        python -m spacy_anaphora.training deepen ${vars.work}/large/refined
        ${vars.work}/large/deepened --layers=${vars.large_deep_layers}
        --encoder=${vars.large_encoder}
      - >-
        python -m spacy_anaphora.training train configs/refine.cfg ${vars.work}/large/deep
        --data=${vars.work}/data --encoder=${vars.large_encoder} --cache=${vars.work}/large/cache
        --paths.weights=${vars.work}/large/deepened --training.max_steps=${vars.large_deep_steps}
        --system.seed=1 --corpora.train.shares.gap=0.4
        --training.optimizer.learn_rate.initial_rate=0.0004 --training.optimizer.adapter_rate=0.6

  - name: large-calibrate
    help: "Fit the large model's thresholds and confidence"
    script:
      - >-
        python -m spacy_anaphora.training calibrate ${vars.work}/large/deep ${vars.work}/data
        ${vars.work}/large/weights --encoder=${vars.large_encoder}

  - name: large-evaluate
    help: "Score the large model on the test data"
    script:
      - >-
        python -m spacy_anaphora.training evaluate ${vars.work}/large/weights ${vars.work}/data
        ${vars.work}/large/metrics.json --encoder=${vars.large_encoder}

  - name: large-bundle
    help: "Make those weights the package's large model"
    script:
      - >-
        python -m spacy_anaphora.training bundle ${vars.work}/large/weights
        spacy_anaphora/weights/large

  - name: fast-teach
    help: "Have the teacher label unlabelled text, and keep its word vectors"
    script:
      - >-
        python -m spacy_anaphora.training teach ${vars.teacher} ${vars.work}/corpora/text
        ${vars.plurals} ${vars.work}/data ${vars.work}/data --words=${vars.fast_words}
        --encoder=${vars.encoder}

  - name: fast-start
    help: "Fit the student's encoder to those vectors, under the teacher's heads"
    script:
      - >-
        python -m spacy_anaphora.training start-student ${vars.teacher} ${vars.work}/data
        ${vars.work}/fast/started --steps=${vars.fast_start_steps} --encoder=${vars.encoder}
        --student=${vars.student}

  - name: fast-train
    help: "Train the student on gold labels and the teacher's"
    script:
      - >-
        python -m spacy_anaphora.training train configs/fast.cfg ${vars.work}/fast/trained
        --data=${vars.work}/data --encoder=${vars.student}
        --paths.weights=${vars.work}/fast/started --training.max_steps=${vars.fast_steps}

  - name: fast-teach-more
    help: "Have the teacher read more text, snippets with hard pronouns, and the labelled passages"
    script:
      - >-
        python -m spacy_anaphora.training teach ${vars.teacher} ${vars.work}/corpora/text
        ${vars.plurals} ${vars.work}/data ${vars.work}/fast/lessons
        --words=${vars.fast_refine_words} --snippet-words=${vars.fast_snippet_words}
        --labelled=gap,nonfiction_positive --encoder=${vars.encoder}

  - name: fast-refine
    help: "Train the student on, with those lessons"
    script:
      - >-
        python -m spacy_anaphora.training train configs/fast.cfg ${vars.work}/fast/refined
        --data=${vars.work}/data --encoder=${vars.student}
        --paths.weights=${vars.work}/fast/trained
        --paths.silver=${vars.work}/fast/lessons/silver.spacy
        --paths.teacher=${vars.work}/fast/lessons/teacher.safetensors
        --training.max_steps=${vars.fast_refine_steps} --system.seed=1
        --corpora.train.shares.nonfiction_positive=0.7
        --training.optimizer.learn_rate.initial_rate=0.0007

  - name: fast-finish
    help: "Train the student on, with more of the teacher's labels and of GAP"
    script:
      - >-
        python -m spacy_anaphora.training train configs/fast.cfg ${vars.work}/fast/finished
        --data=${vars.work}/data --encoder=${vars.student}
        --paths.weights=${vars.work}/fast/refined
        --paths.silver=${vars.work}/fast/lessons/silver.spacy
        --paths.teacher=${vars.work}/fast/lessons/teacher.safetensors
        --training.max_steps=${vars.fast_finish_steps} --system.seed=2
        --corpora.train.shares.main=3.0 --corpora.train.shares.silver=1.1
        --corpora.train.shares.gap=0.8
        --corpora.train.shares.nonfiction_positive=0.9 --corpora.train.shares.tne=0.06
        --training.optimizer.learn_rate.initial_rate=0.0007

  - name: fast-calibrate
    help: "Fit the student's thresholds and confidence"
    script:
      - >-
        python -m spacy_anaphora.training calibrate ${vars.work}/fast/finished ${vars.work}/data
        ${vars.work}/fast/weights --encoder=${vars.student}

  - name: fast-evaluate
    help: "Score the student on the test data"
    script:
      - >-
        python -m spacy_anaphora.training evaluate ${vars.work}/fast/weights ${vars.work}/data
        ${vars.work}/fast/metrics.json --encoder=${vars.student}

  - name: fast-bundle
    help: "Make the student the package's fast model"
    script:
      - >-
        python -m spacy_anaphora.training bundle ${vars.work}/fast/weights
        spacy_anaphora/weights/fast

  - name: paper-train
    help: "Train the system of Stay Together in each of its modes, and its ablations"
    script:
      - >-
        python -m spacy_anaphora.training.paper train ${vars.work}/data ${vars.work}/paper
        --steps=${vars.paper_steps} --cache=${vars.work}/paper/cache --encoder=${vars.encoder}

  - name: paper-tables
    help: "Make the paper's Tables 3 to 7, and the analysis of its section 6.4"
    script:
      - >-
        python -m spacy_anaphora.training.paper tables ${vars.work}/data ${vars.work}/paper/tables
        Default=default JOINT=${vars.work}/paper/joint Marginal-loss=${vars.work}/paper/marginal
        PRE-TRAINED=${vars.work}/paper/pretrained --gold-weights=${vars.work}/paper/gold
        --cache=${vars.work}/paper/cache --encoder=${vars.encoder}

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

  - name: splice-prepare
    help: "Add singletons to OntoGUM's training part, and set the held-out genres aside"
    script:
      - >-
        python -m spacy_anaphora.splice prepare ${vars.work}/corpora/gum ${vars.work}/splice/data
        --held-out=${vars.splice_held_out}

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

  - name: splice-compare
    help: "Score them and the upper bounds, in domain and on the held-out genres"
    script:
      - >-
        python -m spacy_anaphora.splice compare ${vars.work}/splice/data
        ${vars.work}/splice/trained ${vars.work}/splice/results --encoder=${vars.splice_encoder}

  - name: splice-plot
    help: "Plot CoNLL F1 as an oracle raises mention recall and precision"
    script:
      - >-
        python -m spacy_anaphora.splice plot ${vars.work}/splice/results/report.json
        ${vars.work}/splice/results/oracle.svg

  - name: splice-train
    help: "Train the bundled mention classifier of add-singletons"
    script:
      - >-
        python -m spacy_anaphora.splice train ${vars.work}/corpora/gum/dep/train
        --trees ${vars.work}/corpora/gum/const/train --dev ${vars.work}/corpora/gum/dep/dev
        --dev-trees ${vars.work}/corpora/gum/const/dev
        -o spacy_anaphora/weights/splice/classifier.ubj

  - name: splice-evaluate
    help: "Score the singletons that it adds to OntoGUM's test part"
    script:
      - >-
        python -m spacy_anaphora.splice evaluate ${vars.work}/corpora/gum/ontogum/test
        --key ${vars.work}/corpora/gum/dep/test --trees ${vars.work}/corpora/gum/const/test
        -o ${vars.work}/splice.json

  - name: toy-encoder
    help: "Write a tiny random encoder"
    script:
      - python -m spacy_anaphora.training toy-encoder ${vars.work}/smoke/encoder

  - name: toy-all
    help: "Run the workflow `all` on the fixtures, with the toy encoder"
    script:
      - >-
        python -m spacy project run all . --vars.work ${vars.work}/smoke
        --vars.encoder ${vars.work}/smoke/encoder --vars.config configs/toy.cfg --vars.steps 60
        --vars.corpora assets/smoke/corpora --vars.sources assets/smoke/sources.json
        --vars.plurals assets/smoke/plurals --vars.name toy
