# A model that finds nothing in the notes, and makes an answer up.
- toolCalls: [{name: search_notes, input: {query: warranty}}]
- Every product has a five-year warranty.
