package scalar

import "hash/maphash"

var fingerprintSeed = maphash.MakeSeed()

// Fingerprint hashes the instructions, without their source lines. It tells
// programs apart within one process, and means nothing outside it.
func (v *Variant) Fingerprint() uint64 {
	var hash maphash.Hash
	hash.SetSeed(fingerprintSeed)
	for _, in := range v.program.Insts {
		in.Line = 0
		clear(in.Src[min(int(in.NumSrc), len(in.Src)):])
		maphash.WriteComparable(&hash, in)
	}
	return hash.Sum64()
}
