/* References that several nodes share. */
#pragma once

#define MT_HEP2_CITATION                                                                           \
  "Gupta V, Bhavsar A (2018). Feature importance for human epithelial (HEp-2) cell image "         \
  "classification. Journal of Imaging 4(3), 46."
#define MT_POHJALAINEN_CITATION                                                                      \
  "Pohjalainen J, Räsänen O, Kadioglu S (2015). Feature selection methods and their combinations " \
  "in high-dimensional classification of speaker likability, intelligibility and personality "       \
  "traits. Computer Speech & Language 29(1), 145-171."
