package shard

import (
	"fmt"
	"testing"
)

func TestEachJobHasOneShard(t *testing.T) {
	for count := 1; count <= 5; count++ {
		for job := range 20 {
			owners := 0
			for index := 1; index <= count; index++ {
				text := fmt.Sprintf("%d/%d", index, count)
				s, err := Parse(text)
				if err != nil || s.String() != text {
					t.Fatalf("%s gives %v, %v", text, s, err)
				}
				if s.Has(job) {
					owners++
				}
			}
			if owners != 1 || !(Shard{}).Has(job) {
				t.Errorf("job %d is in %d of %d shards", job, owners, count)
			}
		}
	}
}

func TestBadShards(t *testing.T) {
	for _, text := range []string{"", "1", "0/2", "3/2", "1/0", "-1/2", "1/2/3", "a/b", "1/99999999999"} {
		if s, err := Parse(text); err == nil {
			t.Errorf("%q gives %v", text, s)
		}
	}
}
