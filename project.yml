title: "spacy-manaphor"
description: >-
  Trains the weights that ship in the package. See docs/training.md.

vars:
  # The upstream corpora, a folder each. Those that it lacks are downloaded.
  upstream: "assets"
  host: "https://github.com"
  base: "en_core_web_md"
  work: "work"
  # For the quick workflow: its configs, the preset whose tracker it takes, and the
  # records from each file (0 for all).
  quick_configs: "configs/accurate"
  quick_preset: "accurate"
  quick_limit: 0

workflows:
  all:
    - fetch
    - convert
    - train-adapter
    - train-accurate-entity-tracker
    - install-accurate-entity-tracker
    - train-accurate-one-classifier
    - train-accurate-one-antecedent
    - train-accurate-plural-clusterer
    - assemble-accurate
    - install-accurate
    - train-accurate-items
    - calibrate-accurate
    - distil
    - pretrain-student
    - train-fast-entity-tracker
    - install-fast-entity-tracker
    - train-fast-one-classifier
    - train-fast-one-antecedent
    - train-fast-plural-clusterer
    - assemble-fast
    - install-fast
    - train-fast-items
    - calibrate-fast
    - evaluate
    - evaluate-entities
    - evaluate-network
    - choose-rehearsal
    - evaluate-adaptation
  papers:
    - fetch
    - convert
    - compare-papers
  quick:
    - quick-convert
    - quick-train
    - quick-assemble
    - quick-evaluate

# `spacy assemble` runs without warning W113, about vectors, since our components
# use none of the base pipeline's.
commands:
  - name: fetch
    help: "Download the pinned upstream corpora, or verify a local copy"
    script:
      - "python -m project.fetch ${vars.upstream} --host ${vars.host}"

  - name: convert
    help: "Parse the labelled passages, and store them with their gold"
    script:
      - >-
        python -m project.prepare corpus ${vars.work}/corpus
        --upstream ${vars.upstream}
        --base ${vars.base}
    deps:
      - "corpus"
    outputs:
      - "${vars.work}/corpus/adapter-train"
      - "${vars.work}/corpus/entities-train"
      - "${vars.work}/corpus/entities-dev"
      - "${vars.work}/corpus/one-train"
      - "${vars.work}/corpus/one-and-kin-train"
      - "${vars.work}/corpus/one-dev"
      - "${vars.work}/corpus/plural-train"
      - "${vars.work}/corpus/plural-dev"
      - "${vars.work}/corpus/sets-train"
      - "${vars.work}/corpus/sets-dev"
      - "${vars.work}/corpus/items-train"
      - "${vars.work}/corpus/items-dev"

  - name: train-adapter
    help: "Replace the adapter of the accurate preset's encoder"
    script:
      - "python -m project.adapter configs/accurate/entity_tracker.cfg ${vars.work}/corpus/adapter-train"
    deps:
      - "${vars.work}/corpus/adapter-train"
    outputs:
      - "spacy_manaphor/data/adapters"

  - name: train-accurate-entity-tracker
    help: "Train the accurate preset's entity_tracker"
    script:
      - >-
        python -m spacy train configs/accurate/entity_tracker.cfg
        --output ${vars.work}/training/accurate/entity_tracker
        --paths.train ${vars.work}/corpus/entities-train
        --paths.dev ${vars.work}/corpus/entities-dev
        --paths.cache ${vars.work}/cache
    deps:
      - "configs/accurate/entity_tracker.cfg"
      - "spacy_manaphor/data/adapters"
      - "${vars.work}/corpus/entities-train"
      - "${vars.work}/corpus/entities-dev"
    outputs:
      - "${vars.work}/training/accurate/entity_tracker/model-last"

  - name: install-accurate-entity-tracker
    help: "Replace the package's accurate entity_tracker with the trained one"
    script:
      - "python -m project.install ${vars.work}/training/accurate/entity_tracker/model-last accurate"
    deps:
      - "${vars.work}/training/accurate/entity_tracker/model-last"

  - name: train-accurate-one-classifier
    help: "Train the accurate preset's one_classifier"
    script:
      - >-
        python -m spacy train configs/accurate/one_classifier.cfg
        --output ${vars.work}/training/accurate/one_classifier
        --paths.train ${vars.work}/corpus/one-and-kin-train
        --paths.dev ${vars.work}/corpus/one-dev
        --paths.cache ${vars.work}/cache
    deps:
      - "configs/accurate/one_classifier.cfg"
      - "spacy_manaphor/data/adapters"
      - "${vars.work}/corpus/one-and-kin-train"
      - "${vars.work}/corpus/one-dev"
    outputs:
      - "${vars.work}/training/accurate/one_classifier/model-last"

  - name: train-accurate-one-antecedent
    help: "Train the accurate preset's one_antecedent"
    script:
      - >-
        python -m spacy train configs/accurate/one_antecedent.cfg
        --output ${vars.work}/training/accurate/one_antecedent
        --paths.train ${vars.work}/corpus/one-and-kin-train
        --paths.dev ${vars.work}/corpus/one-dev
        --paths.cache ${vars.work}/cache
    deps:
      - "configs/accurate/one_antecedent.cfg"
      - "spacy_manaphor/data/adapters"
      - "${vars.work}/corpus/one-and-kin-train"
      - "${vars.work}/corpus/one-dev"
    outputs:
      - "${vars.work}/training/accurate/one_antecedent/model-last"

  - name: train-accurate-plural-clusterer
    help: "Train the accurate preset's plural_clusterer"
    script:
      - >-
        python -m spacy train configs/accurate/plural_clusterer.cfg
        --output ${vars.work}/training/accurate/plural_clusterer
        --paths.train ${vars.work}/corpus/sets-train
        --paths.dev ${vars.work}/corpus/sets-dev
        --paths.cache ${vars.work}/cache
    deps:
      - "configs/accurate/plural_clusterer.cfg"
      - "spacy_manaphor/data/adapters"
      - "${vars.work}/training/accurate/entity_tracker/model-last"
      - "${vars.work}/corpus/sets-train"
      - "${vars.work}/corpus/sets-dev"
    outputs:
      - "${vars.work}/training/accurate/plural_clusterer/model-last"

  - name: assemble-accurate
    help: "Join the base pipeline and the accurate components"
    script:
      - >-
        python -W ignore:[W113] -m spacy assemble configs/assemble.cfg
        ${vars.work}/pipelines/accurate
        --paths.trained ${vars.work}/training/accurate
        --paths.preset accurate
        --paths.base ${vars.base}
    deps:
      - "configs/assemble.cfg"
      - "${vars.work}/training/accurate/one_classifier/model-last"
      - "${vars.work}/training/accurate/one_antecedent/model-last"
      - "${vars.work}/training/accurate/plural_clusterer/model-last"
    outputs:
      - "${vars.work}/pipelines/accurate"

  - name: install-accurate
    help: "Replace the package's accurate weights with the assembled ones"
    script:
      - "python -m project.install ${vars.work}/pipelines/accurate accurate"
    deps:
      - "${vars.work}/pipelines/accurate"

  - name: train-accurate-items
    help: "Train the items model, and add it to the package's one_antecedent"
    script:
      - >-
        python -m spacy train configs/accurate/items.cfg
        --output ${vars.work}/training/accurate/items
        --paths.train ${vars.work}/corpus/items-train
        --paths.dev ${vars.work}/corpus/items-dev
        --paths.cache ${vars.work}/cache
      - "python -m project.install ${vars.work}/training/accurate/items/model-last accurate"

  - name: calibrate-accurate
    help: "Fit the scores of the accurate preset's sets on held-out text"
    script:
      - >-
        python -m project.calibrate accurate corpus ${vars.upstream}
        --cache ${vars.work}/cache

  - name: distil
    help: "Let the accurate preset label more passages, for the fast one to learn from"
    script:
      - >-
        python -m project.distil corpus ${vars.upstream} ${vars.work}/corpus
        ${vars.work}/taught --base ${vars.base} --cache ${vars.work}/cache
    deps:
      - "spacy_manaphor/weights/accurate"
      - "${vars.work}/corpus/one-and-kin-train"
      - "${vars.work}/corpus/items-train"
      - "${vars.work}/corpus/sets-train"
    outputs:
      - "${vars.work}/taught"

  - name: pretrain-student
    help: "Replace the fast preset's encoder, by training it to imitate the accurate one's"
    script:
      - >-
        python -m project.student ${vars.work}/corpus/entities-train
        ${vars.work}/taught/one-and-kin-train --cache ${vars.work}/cache
    deps:
      - "spacy_manaphor/data/adapters"
      - "${vars.work}/corpus/entities-train"
      - "${vars.work}/taught/one-and-kin-train"
    outputs:
      - "spacy_manaphor/data/student.npz"

  - name: train-fast-entity-tracker
    help: "Train the fast preset's entity_tracker"
    script:
      - >-
        python -m spacy train configs/fast/entity_tracker.cfg
        --output ${vars.work}/training/fast/entity_tracker
        --paths.train ${vars.work}/corpus/entities-train
        --paths.dev ${vars.work}/corpus/entities-dev
    deps:
      - "configs/fast/entity_tracker.cfg"
      - "spacy_manaphor/data/student.npz"
      - "${vars.work}/corpus/entities-train"
      - "${vars.work}/corpus/entities-dev"
    outputs:
      - "${vars.work}/training/fast/entity_tracker/model-last"

  - name: install-fast-entity-tracker
    help: "Replace the package's fast entity_tracker with the trained one"
    script:
      - "python -m project.install ${vars.work}/training/fast/entity_tracker/model-last fast"
    deps:
      - "${vars.work}/training/fast/entity_tracker/model-last"

  - name: train-fast-one-classifier
    help: "Train the fast preset's one_classifier"
    script:
      - >-
        python -m spacy train configs/fast/one_classifier.cfg
        --output ${vars.work}/training/fast/one_classifier
        --paths.train ${vars.work}/taught/one-and-kin-train
        --paths.dev ${vars.work}/corpus/one-dev
    deps:
      - "configs/fast/one_classifier.cfg"
      - "spacy_manaphor/data/student.npz"
      - "${vars.work}/taught/one-and-kin-train"
      - "${vars.work}/corpus/one-dev"
    outputs:
      - "${vars.work}/training/fast/one_classifier/model-last"

  - name: train-fast-one-antecedent
    help: "Train the fast preset's one_antecedent"
    script:
      - >-
        python -m spacy train configs/fast/one_antecedent.cfg
        --output ${vars.work}/training/fast/one_antecedent
        --paths.train ${vars.work}/taught/one-and-kin-train
        --paths.dev ${vars.work}/corpus/one-dev
    deps:
      - "configs/fast/one_antecedent.cfg"
      - "spacy_manaphor/data/student.npz"
      - "${vars.work}/taught/one-and-kin-train"
      - "${vars.work}/corpus/one-dev"
    outputs:
      - "${vars.work}/training/fast/one_antecedent/model-last"

  - name: train-fast-plural-clusterer
    help: "Train the fast preset's plural_clusterer"
    script:
      - >-
        python -m spacy train configs/fast/plural_clusterer.cfg
        --output ${vars.work}/training/fast/plural_clusterer
        --paths.train ${vars.work}/taught/sets-train
        --paths.dev ${vars.work}/corpus/sets-dev
    deps:
      - "configs/fast/plural_clusterer.cfg"
      - "spacy_manaphor/data/student.npz"
      - "${vars.work}/training/fast/entity_tracker/model-last"
      - "${vars.work}/taught/sets-train"
      - "${vars.work}/corpus/sets-dev"
    outputs:
      - "${vars.work}/training/fast/plural_clusterer/model-last"

  - name: assemble-fast
    help: "Join the base pipeline and the fast components"
    script:
      - >-
        python -W ignore:[W113] -m spacy assemble configs/assemble.cfg
        ${vars.work}/pipelines/fast
        --paths.trained ${vars.work}/training/fast
        --paths.preset fast
        --paths.base ${vars.base}
    deps:
      - "configs/assemble.cfg"
      - "${vars.work}/training/fast/one_classifier/model-last"
      - "${vars.work}/training/fast/one_antecedent/model-last"
      - "${vars.work}/training/fast/plural_clusterer/model-last"
    outputs:
      - "${vars.work}/pipelines/fast"

  - name: install-fast
    help: "Replace the package's fast weights with the assembled ones"
    script:
      - "python -m project.install ${vars.work}/pipelines/fast fast"
    deps:
      - "${vars.work}/pipelines/fast"

  - name: train-fast-items
    help: "Train the items model, and add it to the package's one_antecedent"
    script:
      - >-
        python -m spacy train configs/fast/items.cfg
        --output ${vars.work}/training/fast/items
        --paths.train ${vars.work}/taught/items-train
        --paths.dev ${vars.work}/corpus/items-dev
      - "python -m project.install ${vars.work}/training/fast/items/model-last fast"

  - name: calibrate-fast
    help: "Fit the scores of the fast preset's sets on held-out text"
    script:
      - "python -m project.calibrate fast corpus ${vars.upstream}"

  - name: evaluate
    help: "Score the package's weights, and write the figures into the docs"
    script:
      - >-
        python -m project.evaluation presets corpus ${vars.upstream} docs
        --cache ${vars.work}/cache
      - >-
        python -m project.evaluation present corpus ${vars.upstream} docs
        --cache ${vars.work}/cache
      - "python -m project.evaluation agreement ${vars.upstream} docs"

  - name: evaluate-entities
    help: "Score entities and speakers, and write the figures into the docs"
    script:
      - >-
        python -m project.evaluation entities corpus ${vars.upstream} docs
        --cache ${vars.work}/cache
      - >-
        python -m project.evaluation books corpus ${vars.upstream} docs
        --cache ${vars.work}/cache

  - name: evaluate-network
    help: "Compare a novel's character network with its labels', for the docs"
    script:
      - >-
        python -m project.evaluation network corpus ${vars.upstream} docs
        --cache ${vars.work}/cache

  - name: choose-rehearsal
    help: "Replace the written passages that ship in the package, for users' training"
    script:
      - "python -m project.rehearsal corpus spacy_manaphor/data/rehearsal.jsonl.gz"

  - name: evaluate-adaptation
    help: "Train the presets on a new domain, and write the figures into the docs"
    script:
      - >-
        python -m project.evaluation adaptation corpus ${vars.upstream} docs
        --cache ${vars.work}/cache

  - name: check-scenes
    help: "Compare the labeller of the scenes with people, for corpus/README.md"
    script:
      - "python -m project.scenes agreement corpus ${vars.upstream}"

  - name: check-kin
    help: "Compare the two passes over kin-dev, for corpus/README.md"
    script:
      - "python -m project.kin agreement corpus"

  - name: evaluate-bases
    help: "Score them on en_core_web_sm, md, lg and trf, which must be installed"
    script:
      - >-
        python -m project.evaluation bases corpus ${vars.upstream} docs
        --cache ${vars.work}/cache

  - name: benchmark
    help: "Measure time and memory, and write the figures into the docs"
    script:
      - "python -m project.evaluation speed ${vars.upstream} docs"
      - "python -m project.evaluation growth ${vars.upstream} docs"
      - "python -m project.evaluation service ${vars.upstream} docs"

  - name: compare-papers
    help: "Build the two papers' systems, and write their tables into the docs"
    script:
      - >-
        python -m project.papers.gardiner --corpus ${vars.work}/corpus
        --upstream ${vars.upstream} --cache ${vars.work}/cache
        --docs docs
      - >-
        python -m project.papers.vala --corpus ${vars.work}/corpus
        --upstream ${vars.upstream} --cache ${vars.work}/cache
        --parse ${vars.work}/pride.spacy --models ${vars.work}/papers/vala
        --docs docs

  - name: quick-convert
    help: "Convert the written passages alone, which need no upstream corpus"
    script:
      - >-
        python -m project.prepare corpus ${vars.work}/quick/corpus
        --base ${vars.base}
        --limit ${vars.quick_limit}
    deps:
      - "corpus"
    outputs:
      - "${vars.work}/quick/corpus"

  - name: quick-train
    help: "Train all but entity_tracker, for which the written passages have no labels"
    script:
      - >-
        python -m spacy train ${vars.quick_configs}/one_classifier.cfg
        --output ${vars.work}/quick/training/one_classifier
        --paths.train ${vars.work}/quick/corpus/one-train
        --paths.dev ${vars.work}/quick/corpus/one-dev
        --paths.cache ${vars.work}/cache
      - >-
        python -m spacy train ${vars.quick_configs}/one_antecedent.cfg
        --output ${vars.work}/quick/training/one_antecedent
        --paths.train ${vars.work}/quick/corpus/one-train
        --paths.dev ${vars.work}/quick/corpus/one-dev
        --paths.cache ${vars.work}/cache
      - >-
        python -m spacy train ${vars.quick_configs}/plural_clusterer.cfg
        --output ${vars.work}/quick/training/plural_clusterer
        --paths.train ${vars.work}/quick/corpus/plural-train
        --paths.dev ${vars.work}/quick/corpus/plural-dev
        --paths.cache ${vars.work}/cache
    deps:
      - "${vars.quick_configs}/one_classifier.cfg"
      - "${vars.quick_configs}/one_antecedent.cfg"
      - "${vars.quick_configs}/plural_clusterer.cfg"
      - "${vars.work}/quick/corpus"
    outputs:
      - "${vars.work}/quick/training"

  - name: quick-assemble
    help: "Join them and the preset's tracker, and leave the package's weights as they are"
    script:
      - >-
        python -W ignore:[W113] -m spacy assemble configs/assemble.cfg
        ${vars.work}/quick/pipeline
        --paths.trained ${vars.work}/quick/training
        --paths.preset ${vars.quick_preset}
        --paths.base ${vars.base}
    deps:
      - "configs/assemble.cfg"
      - "${vars.work}/quick/training"
    outputs:
      - "${vars.work}/quick/pipeline"

  - name: quick-evaluate
    help: "Score that pipeline on the written dev sets, from raw text"
    script:
      - >-
        python -m spacy evaluate ${vars.work}/quick/pipeline
        ${vars.work}/quick/corpus/one-dev/one-written-dev.spacy
        --per-component --output ${vars.work}/quick/one-scores.json
      - >-
        python -m spacy evaluate ${vars.work}/quick/pipeline
        ${vars.work}/quick/corpus/plural-dev/plural-written-dev.spacy
        --per-component --output ${vars.work}/quick/plural-scores.json
    deps:
      - "${vars.work}/quick/corpus"
      - "${vars.work}/quick/pipeline"
    outputs:
      - "${vars.work}/quick/one-scores.json"
      - "${vars.work}/quick/plural-scores.json"
