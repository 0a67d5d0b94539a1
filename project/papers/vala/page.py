"""The prose of the report, with a field for each table."""

# ruff: noqa: E501

PAGE = """\
## Vala, Piper & Ruths (2016)

*The More Antecedents, the Merrier* resolves *they* and *them* with several antecedents
(*m-anaphors*). `python -m spacy_manaphor.papers.vala` builds its systems and writes this
section. To use one as the model of `plural_clusterer`, assemble
`configs/papers/vala-baseline.cfg` or `configs/papers/vala.cfg`.

**No figure here is like for like with the published one.** The paper pools *Pride and
Prejudice* with 36 short stories, which are not available. The authors' public annotation of
the novel gives each mention its characters, but not the paper's links. So our m-anaphors
are the *they* and *them* with two or more characters, each mentioned alone within the five
sentences before. That leaves out the distant cases.

| Part | The paper | Here |
| --- | --- | --- |
| Parse, entities, animacy | CoreNLP | `en_core_web_md` and WordNet; phrase trees are projected from the dependencies |
| External corpus | 651,108 sentences of 798 texts | {entries:,} entries from a sample of sentences (`--sentences`) of {novels} LitBank novels, without the dev novels and *Pride and Prejudice* |
| Retrieval | compares every sentence | a sparse index shortlists {shortlists[tree]} for the kernel (decay 0.4) or {shortlists[lcs]} for the subsequence (divided by the mean length) |
| Mention-pair model | Clark & Manning (2015) | logistic regression on LitBank's chains |
| Sibling model | fitted on 60% of both corpora | fitted on the first 60% of the novel, or for raw text on our training labels; pairings are counted in the text at hand |
| Where clustering stops | not stated | at a mean similarity of {cut}, tuned on the validation portion; for raw text at {raw_cut}, tuned on our dev sets |
| LEE | Stanford's sieve | the nearest plural phrase within three sentences, if it is a list with *and* |

### How m-anaphors behave (tables 1 to 4)

The m-anaphoric pronouns of the novel. The same five-sentence test picks those other than *they* and *them*.

{pronouns}

Their sizes, and the distance to their two most recent antecedents (mean ± standard deviation).
The five-sentence test favours small groups and caps the distances.

{sizes}

{distances}

A logistic regression (L2) of m-anaphors against other *they* and *them*, with Wald's p-values in
brackets. In the novel's training portion the others are the remaining annotated pronouns. In our
training labels, which are model-labelled, they are those with one plural antecedent. A dash is a
feature that never occurs.

{anaphoricity}

The paper's one significant feature, the last place in a sentence, is significant in neither.

### Antecedents in *Pride and Prejudice* (tables 6 and 7)

The paper's systems are given the gold mentions of characters, and that the pronoun is an m-anaphor.
**Our presets run from raw text**, and never saw the novel in training. Any mention of the right
character counts, once. The test portion is the last 20%; the whole novel includes the text that the
sibling model was fitted on. Brackets hold the number of anaphors, and the interval is a bootstrap
over them. *Nearest cluster* is not in the paper: it takes the most recent cluster, and retrieves nothing.

{systems}

- The full method beats every baseline, as published. But the RECENT baselines, RULE and LEE score far
  above their published figures, and RANDOM, the paper's best baseline, is the worst here.
- Retrieval adds nothing that can be measured: the nearest cluster does as well, and the two
  similarities differ by less than the noise. The retrieved sentence depends on a cluster's sentences
  and not on its members, so the mention-pair model mostly measures distance.

By number of antecedents. The test portion has hardly any group of more than two.

{by_size}

### From raw text, on our dev sets

F1 of the members, on the model-labelled *they* and *them*. Every system finds its own mentions.
*Known* scores only the pronouns with several antecedents, as the paper does. *All* adds the others,
where any set is wrong: the paper's systems, except LEE, have no way to leave those alone. The presets
and the point where clustering stops were both tuned on these sets.

{dev}

### Full coreference (table 8)

On the novel's test portion. In place of Clark & Manning's system, our mention-pair model links each
mention that it finds to its likeliest antecedent of no other gender or name. Chains of mostly animate
mentions are kept as characters, and `merge_chains` adds each resolved *they* and *them* to its
members' chains. The key has every *they* and *them* with two or more characters in each of their
chains. M-TREE has gold mentions to choose from. Its threshold, and the system's own, give the best
mean on the validation portion.

The scorers that we examined, scorch and coreference-eval, assume that a mention is in one chain. Ours
counts a mention once for each of its chains, and pairs its copies in the key and the response one to
one. Without shared mentions it gives the usual scores. Only the gains compare with the paper's.

{chains}
"""
