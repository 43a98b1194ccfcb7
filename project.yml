title: "spacy_anaphora"
description: "Trains, scores and packages the anaphora pipes. See docs/training.md."

vars:
  # A folder with gum/ and text/, used in place of their public repositories.
  corpora: ""
  # A corpus of your own, such as ARRAU or OntoNotes, to train on in place of the public ones.
  corpus: ""
  # A folder with the pretrained encoder, used in place of the one that the config names.
  encoder: ""
  config: "configs/joint.cfg"
  steps: 880
  sources: "assets/sources.json"
  plurals: "assets/plurals"
  work: "work"
  name: "anaphora"

workflows:
  all: [fetch, convert, train, calibrate, evaluate, package]
  smoke: [toy-encoder, toy-all]
  splice-classifier: [fetch, splice-train, splice-evaluate]

commands:
  - name: fetch
    help: "Fetch the corpora, or take them from vars.corpora, and verify them"
    script:
      - >-
        python -m spacy_anaphora.training fetch '${vars.sources}' '${vars.work}/corpora'
        '--corpora=${vars.corpora}' '--corpus=${vars.corpus}'

  - name: convert
    help: "Convert the corpora and the plural labels"
    script:
      - >-
        python -m spacy_anaphora.training convert '${vars.work}/corpora' '${vars.plurals}'
        '${vars.work}/data' '--corpus=${vars.corpus}'

  - name: train
    help: "Train the three pipes, or resume from the last checkpoint"
    script:
      - >-
        python -m spacy_anaphora.training train '${vars.config}' '${vars.work}/trained'
        '--data=${vars.work}/data' '--encoder=${vars.encoder}' --training.max_steps=${vars.steps}

  - name: calibrate
    help: "Fit thresholds and confidence on the development data"
    script:
      - >-
        python -m spacy_anaphora.training calibrate '${vars.work}/trained' '${vars.work}/data'
        '${vars.work}/weights' '--encoder=${vars.encoder}'

  - name: evaluate
    help: "Score the test data into metrics.json"
    script:
      - >-
        python -m spacy_anaphora.training evaluate '${vars.work}/weights' '${vars.work}/data'
        '${vars.work}/metrics.json' '--encoder=${vars.encoder}'

  - name: package
    help: "Build a model wheel that needs no network"
    script:
      - >-
        python -m spacy_anaphora.training package '${vars.work}/weights' '${vars.work}/wheel'
        '--name=${vars.name}' '--encoder=${vars.encoder}'

  - name: bundle
    help: "Make the weights the package's default"
    script:
      - >-
        python -m spacy_anaphora.training bundle '${vars.work}/weights'
        spacy_anaphora/weights/default

  - name: splice-train
    help: "Train the bundled mention classifier of add-singletons"
    script:
      - >-
        python -m spacy_anaphora.splice train '${vars.work}/corpora/gum/dep/train'
        --trees '${vars.work}/corpora/gum/const/train' --dev '${vars.work}/corpora/gum/dep/dev'
        --dev-trees '${vars.work}/corpora/gum/const/dev'
        -o spacy_anaphora/weights/splice/classifier.ubj

  - name: splice-evaluate
    help: "Score the singletons that it adds to OntoGUM's test part"
    script:
      - >-
        python -m spacy_anaphora.splice evaluate '${vars.work}/corpora/gum/ontogum/test'
        --key '${vars.work}/corpora/gum/dep/test' --trees '${vars.work}/corpora/gum/const/test'
        -o '${vars.work}/splice.json'

  - name: toy-encoder
    help: "Write a tiny random encoder"
    script:
      - python -m spacy_anaphora.training toy-encoder '${vars.work}/smoke/encoder'

  - name: toy-all
    help: "Run the workflow `all` on the fixtures, with the toy encoder"
    script:
      - >-
        python -m spacy project run all . --vars.work '${vars.work}/smoke'
        --vars.encoder '${vars.work}/smoke/encoder' --vars.config configs/toy.cfg --vars.steps 60
        --vars.corpora assets/smoke/corpora --vars.sources assets/smoke/sources.json
        --vars.plurals assets/smoke/plurals --vars.name toy
