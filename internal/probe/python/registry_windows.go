package python

import "golang.org/x/sys/windows/registry"

// registeredPythons returns the interpreters that are recorded as PEP 514 says, by version. The user's own win.
func registeredPythons() map[string]string {
	found := map[string]string{}
	for _, root := range []registry.Key{registry.LOCAL_MACHINE, registry.CURRENT_USER} {
		core, err := registry.OpenKey(root, `Software\Python\PythonCore`, registry.READ)
		if err != nil {
			continue
		}
		tags, _ := core.ReadSubKeyNames(0)
		for _, tag := range tags { // such as 3.12 and 3.12-arm64
			version := match(tag, `^([\d.]+)(?:-arm64)?$`)
			if install, err := registry.OpenKey(core, tag+`\InstallPath`, registry.READ); err == nil {
				if python, _, err := install.GetStringValue("ExecutablePath"); err == nil && version != "" {
					found[version] = python
				}
				_ = install.Close()
			}
		}
		_ = core.Close()
	}
	return found
}
