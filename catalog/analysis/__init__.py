"""Text analysis: tokenizing, folding, stemming, stop words, language detection and sort keys."""
