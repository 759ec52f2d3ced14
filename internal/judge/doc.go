// Package judge holds tests that compare the built devctl with other people's real software.
//
// The fakes in testbed were written from the same reading of each runtime as devctl was, so they cannot show that the
// reading is wrong. A judge can: it runs the real runtime or kernel, with only the hardware stood in for. Each directory
// is one judge, and knows devctl only through its command line and its JSON. "make judges" runs them all.
package judge
