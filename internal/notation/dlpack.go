package notation

import (
	"math"
	"strconv"
	"strings"

	"devctl/internal/device"
)

var (
	// DLPack is a DLDevice, written code:id.
	DLPack = &Notation{
		Name: "dlpack", Example: "2:1", About: "DLPack's type code and device id",
		nameTypes: dlpackTypes, list: listDLPack, withCode: withDLPackCode, need: device.NeedOrder,
		forms: []string{
			"@:#", "(@, #)", "DLDeviceType.@", "(DLDeviceType.@, #)", "(<DLDeviceType.@: %>, #)",
			"DLDevice { device_type: @, device_id: # }", "device(type='@', index=#)",
			"DLDeviceType::@", "DLDevice::@( )", "DLDevice::@( # )", "DLDevice { device_type: DLDeviceType::@, device_id: # }",
			"{'device_type': '@', 'device_id': #}", "{'device_id': #, 'device_type': '@'}",
		},
	}
	// DLPackName writes the enum's name in place of its code.
	DLPackName = &Notation{
		Name: "dlpack-name", Example: "kDLCUDA:1", About: "DLPack, with the type's name",
		base: DLPack, nameTypes: enumTypes,
	}
)

// anyCode is the type of a name that has only a code. One that DLPack does not have yet stays in it, as the text.
var anyCode = &nameType{
	written: "*:#", bareForms: []string{"%", "%, #", "[%, #]"},
	forms: []string{
		"%:#", "(%, #)", "DLDevice { device_type: %, device_id: # }",
		"{'device_type': %, 'device_id': #}", "{'device_id': #, 'device_type': %}",
	},
}

var dlpackTypes, enumTypes = typesOfAPIs()

func typesOfAPIs() (coded, named []*nameType) {
	needs := map[device.DLPackType]device.Need{device.DLVulkan: {Vulkan: true}, device.DLOpenCL: {OpenCL: true}}
	for i, row := range apis {
		if row.name == "" {
			continue
		}
		code, short := device.DLPackType(i), strings.TrimPrefix(row.enum, "kDL")
		s := &nameType{
			typ: row.name, written: strconv.Itoa(i) + ":#", api: code, need: needs[code],
			// Rust prints CUDA:0, but a bare CUDA is rather torch's, mistyped.
			words: []string{row.name, row.enum, short}, forms: []string{row.name, row.enum, strings.ToLower(short)},
		}
		if code == device.DLMetal {
			s.forms = append(s.forms, "Metal { gpu_id: # }") // candle's
		}
		coded, named = append(coded, s), append(named, &nameType{typ: row.name, written: row.enum + ":#", api: code})
	}
	return append(coded, anyCode), append(named, &nameType{written: anyCode.written})
}

func dlpackName(code device.DLPackType, index int64) Name {
	if s := typeOfAPI(dlpackTypes, code); s != nil {
		return s.at(index)
	}
	return Name{anyCode, index, strconv.Itoa(int(code))}
}

func withDLPackCode(n Name, code int64) (Name, problem) {
	switch {
	case code > math.MaxInt32:
		return Name{}, "a DLPack type code has 32 bits"
	case n.nameType != anyCode && code != int64(n.api):
		return Name{}, "the type's name and its code disagree"
	}
	return dlpackName(device.DLPackType(code), n.Index), ""
}

// withoutMeaninglessID gives DLPack's CPU and its kinds of memory the id 0, which is the only one that they have.
func withoutMeaninglessID(n Name) Name {
	if n.Notation == DLPack && (n.isCPU() || apis[n.api].isMemory) {
		n.Index = min(n.Index, 0)
	}
	return n
}

// listDLPack also finds every device that Vulkan or OpenCL lists, by that API's own index.
func listDLPack(l *listing) {
	for d := range l.inv.All() {
		if own := d.Names.DLPack; own.Known() {
			l.add(d, dlpackName(own.Type, int64(own.Index)))
		}
		for _, index := range indicesIn(device.Vulkan, d) {
			l.addUnprinted(d, dlpackName(device.DLVulkan, index))
		}
		for _, index := range indicesIn(device.OpenCL, d) {
			l.addUnprinted(d, dlpackName(device.DLOpenCL, index))
		}
	}
}
