//go:build unix

package testbed

func (t *tree) pciDRM(c *card) {
	driven := c.line["driver"] != "" && c.line["driver"] != "vfio-pci"
	if driven && c.line["render"] != "none" && !c.has("virtio") {
		t.drm(c.dir, c)
	}
}

func (t *tree) platformDRM(c *card) {
	if c.has("drm") {
		t.drm(c.dir, c)
	}
}

// drm lists a card node under dir and, unless render is none, a render node. The word card gives its number.
func (t *tree) drm(dir string, c *card) {
	minor := c.line["render"]
	name := "card" + minor
	if minor == "none" {
		name = "card0"
	}
	if c.has("card") {
		name = "card" + c.line["card"]
	}
	t.link(dir+"/drm/"+name+"/device", dir)
	t.link("sys/class/drm/"+name, dir+"/drm/"+name)
	if minor == "none" {
		return
	}
	t.file(dir+"/drm/renderD"+minor+"/dev", "226:%s", minor)
	if !c.has("not_passed") {
		t.node("dri/renderD" + minor)
	}
}
